// The `dynamic_*` kernels: one operation over two arrays.
#pragma once

#include "base/reducer.h"

namespace hccl {

// Where the element count stands among the host's int32 tiling words; `block_factor` follows it.
// The `ub_factor` after that describes the vendor's buffers, not ours.
enum Tiling : uint32_t { kElementwise3word = 0, kElementwise4word = 1 };

struct TwoArrays {
  Address x;
  Address y;

  AICORE_INLINE uint32_t SourceCount() const { return 2; }
  AICORE_INLINE Address Source(uint32_t index) const { return index == 0 ? x : y; }
};

template <typename Arithmetic, typename Operation>
AICORE_INLINE void Elementwise(GM_ADDR x, GM_ADDR y, GM_ADDR result, GM_ADDR tiling,
                               Tiling countWord, uint32_t localBytes) {
  constexpr uint64_t kElementBytes = sizeof(typename Arithmetic::Element);
  const auto words = Global<int32_t>(AddressOf(tiling));
  const Span whole{0, words.GetValue(countWord) * kElementBytes};
  const uint64_t blockBytes = words.GetValue(countWord + 1) * kElementBytes;
  // Blocks part at whole units, so that a ragged end never overlaps another block's results.
  const Span own = whole.WholeUnitPiece(AscendC::GetBlockIdx(), blockBytes);
  if (own.bytes == 0) return;

  AscendC::TPipe pipe;  // Drains all pipes at the end, since these kernels are never fused.
  Reducer<Arithmetic> reducer(localBytes);
  const TwoArrays operands{AddressOf(x) + own.offset, AddressOf(y) + own.offset};
  reducer.Reduce(Operation(), AddressOf(result) + own.offset, operands, own.bytes);
}

}  // namespace hccl
