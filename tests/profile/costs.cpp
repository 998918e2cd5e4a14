// Kernels whose costs can be worked out by hand.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 8000;  // 32,000 bytes.

struct Tiles {
  __aicore__ Tiles() {
    pipe.InitBuffer(buffer, 2 * kTile * sizeof(int32_t));
    a = buffer.Get<int32_t>();
    b = a[kTile];
  }

  TPipe pipe;
  TBuf<> buffer;
  LocalTensor<int32_t> a, b;
};

__aicore__ inline GlobalTensor<int32_t> At(GM_ADDR address) {
  GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(address));
  return tensor;
}

extern "C" __global__ __aicore__ void copy(GM_ADDR x, GM_ADDR y) {
  Tiles tiles;
  DataCopy(tiles.a, At(x), kTile);
  PipeBarrier<PIPE_ALL>();
  DataCopy(At(y), tiles.a, kTile);
}

extern "C" __global__ __aicore__ void load_both(GM_ADDR x, GM_ADDR y) {
  Tiles tiles;
  DataCopy(tiles.a, At(x), kTile);
  DataCopy(tiles.b, At(y), kTile);
}

extern "C" __global__ __aicore__ void load_in_turn(GM_ADDR x, GM_ADDR y) {
  Tiles tiles;
  DataCopy(tiles.a, At(x), kTile);
  PipeBarrier<PIPE_MTE2>();
  DataCopy(tiles.b, At(y), kTile);
}

extern "C" __global__ __aicore__ void load_while_storing(GM_ADDR x, GM_ADDR y) {
  Tiles tiles;
  DataCopy(tiles.a, At(x), kTile);
  Duplicate(tiles.b, 1, kTile);
  SetFlag<HardEvent::V_MTE3>(0);
  WaitFlag<HardEvent::V_MTE3>(0);
  DataCopy(At(y), tiles.b, kTile);
}

extern "C" __global__ __aicore__ void load_one_each(GM_ADDR x, GM_ADDR y) {
  Tiles tiles;
  DataCopy(tiles.a, At(GetBlockIdx() == 0 ? x : y), kTile);
}

extern "C" __global__ __aicore__ void load_across_a_barrier(GM_ADDR x, GM_ADDR y) {
  Tiles tiles;
  if (GetBlockIdx() == 0) DataCopy(tiles.a, At(x), kTile);
  SyncAll();
  if (GetBlockIdx() == 1) DataCopy(tiles.a, At(y), kTile);
}

// Waits for its own flag, and then sets the next.
extern "C" __global__ __aicore__ void relay(GM_ADDR own, GM_ADDR next) {
  Tiles tiles;
  for (bool isSet = own == nullptr; !isSet; isSet = tiles.a.GetValue(0) == 1) {
    PipeBarrier<PIPE_ALL>();
    DataCopy(tiles.a, At(own), 8);
    PipeBarrier<PIPE_ALL>();
  }
  tiles.b.SetValue(0, 1);
  PipeBarrier<PIPE_ALL>();
  if (next != nullptr) DataCopy(At(next), tiles.b, 8);
}
