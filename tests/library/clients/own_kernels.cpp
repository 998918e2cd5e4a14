// A user's kernels, for launches.cpp.
#include "own_kernels.h"

#include "kernel_operator.h"

namespace {

// Moves units of 32 bytes, one instruction at a time.
struct Mover {
  __aicore__ Mover() { pipe.InitBuffer(buffer, 32); }

  __aicore__ AscendC::LocalTensor<int32_t> Unit() { return buffer.Get<int32_t>(); }
  __aicore__ static AscendC::GlobalTensor<int32_t> At(GM_ADDR address) {
    AscendC::GlobalTensor<int32_t> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(address));
    return tensor;
  }
  __aicore__ void Load(GM_ADDR source) {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(Unit(), At(source), 8);  // The load.
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  __aicore__ void Store(GM_ADDR target) {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(At(target), Unit(), 8);  // The store.
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  __aicore__ void Await(GM_ADDR flag, int32_t value) {
    do Load(flag);
    while (Unit().GetValue(0) != value);
  }

  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
};

}  // namespace

// Each block adds to one unit.
extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, int32_t addend) {
  Mover mover;
  mover.Load(x + 32 * AscendC::GetBlockIdx());
  AscendC::Adds(mover.Unit(), mover.Unit(), addend, 8);
  mover.Store(y + 32 * AscendC::GetBlockIdx());
}

extern "C" __global__ __aicore__ void await(GM_ADDR flag) { Mover().Await(flag, 1); }

extern "C" __global__ __aicore__ void increment(__gm__ int32_t* x) {
  *x += 1;  // The raw pointer.
}

// Each rank puts a unit into its window, and sets its own flag, which the others poll.
extern "C" __global__ __aicore__ void all_gather(Gather call) {
  Mover mover;
  const auto at = [](void* address) { return static_cast<GM_ADDR>(address); };
  mover.Load(at(call.input));
  mover.Store(at(call.windows[call.rank]));
  AscendC::Duplicate(mover.Unit(), 1, 8);
  mover.Store(at(call.flags[call.rank]));
  for (uint32_t peer = 0; peer < kRanks; ++peer) {
    if (call.waits) mover.Await(at(call.flags[peer]), 1);
    mover.Load(at(call.windows[peer]));
    mover.Store(at(call.output) + 32 * peer);
  }
}
