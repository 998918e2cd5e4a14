// sum = x + y, a tile at a time. Delete one of the waits, and `hccl-build verify` shows the race.
#pragma once

#include "kernel_operator.h"

namespace example {

constexpr uint32_t kTileBytes = 32 * 1024;

// The pipes of a core run in parallel. This makes one wait until another has finished.
template <AscendC::HardEvent kEvent>
__aicore__ inline void WaitFor(AscendC::TPipe& pipe) {
  const auto id = pipe.FetchEventID(kEvent);
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> TensorAt(GM_ADDR address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <typename T>
__aicore__ inline void Add(GM_ADDR x, GM_ADDR y, GM_ADDR sum, GM_ADDR tiling) {
  using AscendC::HardEvent;
  constexpr int64_t kTile = kTileBytes / sizeof(T);
  const int64_t count = TensorAt<int32_t>(tiling).GetValue(0);
  const int64_t perBlock = TensorAt<int32_t>(tiling).GetValue(1);
  const int64_t begin = AscendC::GetBlockIdx() * perBlock;
  const int64_t end = begin + perBlock < count ? begin + perBlock : count;

  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 2 * kTileBytes);
  const AscendC::LocalTensor<T> left = buffer.Get<T>(), right = left[kTile];

  for (int64_t at = begin; at < end; at += kTile) {
    const int32_t length = end - at < kTile ? end - at : kTile;
    // Unlike DataCopy, DataCopyPad moves a length that is not a multiple of 32 bytes.
    const AscendC::DataCopyExtParams extent{1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0};
    const AscendC::DataCopyPadExtParams<T> noPadding{};
    AscendC::DataCopyPad(left, TensorAt<T>(x)[at], extent, noPadding);
    AscendC::DataCopyPad(right, TensorAt<T>(y)[at], extent, noPadding);
    WaitFor<HardEvent::MTE2_V>(pipe);
    AscendC::Add(left, left, right, length);
    WaitFor<HardEvent::V_MTE3>(pipe);
    AscendC::DataCopyPad(TensorAt<T>(sum)[at], left, extent);
    WaitFor<HardEvent::MTE3_MTE2>(pipe);
  }
}

}  // namespace example
