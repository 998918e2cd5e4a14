// Zeroes global memory from one tile of zeros.
#pragma once

#include "base/transfer.h"

namespace hccl {

class Zeroer {
  // Already at the full rate of a store; a larger tile only takes longer to fill.
  static constexpr uint32_t kTileBytes = 32 * 1024;

 public:
  AICORE_INLINE Zeroer() {
    GetTPipePtr()->InitBuffer(buffer_, kTileBytes);
    AscendC::Duplicate(buffer_.Get<int32_t>(), 0, kTileBytes / sizeof(int32_t));
    Await<AscendC::HardEvent::V_MTE3>();
  }

  // Zeroes part number `part` of the `parts` into which the range divides.
  AICORE_INLINE void ZeroPart(Address target, uint64_t bytes, uint32_t part, uint32_t parts) {
    const Span own = Span{target, bytes}.WholeUnitPiece(part, EvenStep(bytes, parts));
    for (uint64_t index = 0;; ++index) {
      const Span piece = TilePiece(own.bytes, index, kTileBytes);
      if (piece.bytes == 0) return;
      Transfer::Store(own.offset + piece.offset, buffer_.Get<uint8_t>(), piece.bytes);
    }
  }

 private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
};

}  // namespace hccl
