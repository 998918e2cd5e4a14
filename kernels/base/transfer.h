// Moves any number of bytes between global memory and the local buffer, on every architecture.
#pragma once

#include "base/span.h"

namespace hccl {

using Address = uint64_t;  // In global memory.
using Tile = AscendC::LocalTensor<uint8_t>;

constexpr bool kHasPaddedCopy = __CCE_AICORE__ >= 220;
constexpr uint8_t kDoubleBuffer = 2;

template <typename T>
AICORE_INLINE AscendC::GlobalTensor<T> Global(Address address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

AICORE_INLINE Address AddressOf(GM_ADDR pointer) { return reinterpret_cast<Address>(pointer); }

// Holds the event's second pipe until its first has finished all that was issued to it.
template <AscendC::HardEvent kEvent>
AICORE_INLINE void Await() {
  const int32_t id = GetTPipePtr()->FetchEventID(kEvent);
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

template <bool kPadded>
struct TransferOn;

template <>
struct TransferOn<true> {
  AICORE_INLINE static uint32_t LoadedBytes(uint32_t bytes) { return bytes; }

  template <typename T>
  AICORE_INLINE static void Load(const AscendC::LocalTensor<T>& tile, Address from,
                                 uint32_t bytes) {
    AscendC::DataCopyPad(tile, Global<T>(from), AscendC::DataCopyExtParams{1, bytes, 0, 0, 0},
                         AscendC::DataCopyPadExtParams<T>{false, 0, 0, 0});
  }

  template <typename T>
  AICORE_INLINE static void Store(Address to, const AscendC::LocalTensor<T>& tile, uint32_t bytes) {
    AscendC::DataCopyPad(Global<T>(to), tile, AscendC::DataCopyExtParams{1, bytes, 0, 0, 0});
  }
};

// Without DataCopyPad, a ragged end travels as the range's last 32 bytes, which overlap the unit
// before them and sit behind it in the tile. That suits element-wise work, in place too.
// Less than a unit goes through the scalar unit, to or from a tile that is used only this once.
template <>
struct TransferOn<false> {
  AICORE_INLINE static uint32_t LoadedBytes(uint32_t bytes) {
    return bytes < kUnitBytes ? bytes : RoundUp(bytes, kUnitBytes);
  }

  AICORE_INLINE static void Load(const Tile& tile, Address from, uint32_t bytes) {
    const auto source = Global<uint8_t>(from);
    const uint32_t whole = RoundDown(bytes, kUnitBytes);
    if (whole == 0) {
      for (uint32_t i = 0; i < bytes; ++i) tile.SetValue(i, source.GetValue(i));
      Await<AscendC::HardEvent::S_V>();
      return;
    }
    AscendC::DataCopy(tile, source, whole);
    if (whole != bytes) AscendC::DataCopy(tile[whole], source[bytes - kUnitBytes], kUnitBytes);
  }

  // The scalar cache writes its whole 64-byte line back when the kernel ends: nothing else may
  // change that line meanwhile.
  AICORE_INLINE static void Store(Address to, const Tile& tile, uint32_t bytes) {
    auto target = Global<uint8_t>(to);
    const uint32_t whole = RoundDown(bytes, kUnitBytes);
    if (whole == 0) {
      Await<AscendC::HardEvent::V_S>();
      for (uint32_t i = 0; i < bytes; ++i) target.SetValue(i, tile.GetValue(i));
      return;
    }
    AscendC::DataCopy(target, tile, whole);
    if (whole == bytes) return;
    AscendC::PipeBarrier<PIPE_MTE3>();
    AscendC::DataCopy(target[bytes - kUnitBytes], tile[whole], kUnitBytes);
  }
};

using Transfer = TransferOn<kHasPaddedCopy>;

// Cuts a range into pieces that each fit a tile. Without DataCopyPad, each must hold at least a
// unit unless the whole range is shorter, and a margin leaves room for the ragged end.
AICORE_INLINE Span TilePiece(uint64_t bytes, uint64_t index, uint32_t tileBytes) {
  if constexpr (kHasPaddedCopy) return Span{0, bytes}.Piece(index, tileBytes);
  return Span{0, bytes}.WholeUnitPiece(index, tileBytes - kBurstBytes);
}

}  // namespace hccl
