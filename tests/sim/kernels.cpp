// Small kernels for the tests of hccl_build.sim. Comments mark the lines that reports must name.
#include <time.h>
#include <unistd.h>

#include "kernel_operator.h"
#include "layout/server.h"

using namespace AscendC;

namespace {

constexpr uint32_t kCount = 64;

template <typename T>
GlobalTensor<T> Global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

const LocalTensor<int32_t> Tile() { return {TPosition::VECCALC, 0, kCount}; }

void Move(GM_ADDR target, GM_ADDR source, uint32_t count = kCount) {
  DataCopy(Tile(), Global<int32_t>(source), count);  // load
  PipeBarrier<PIPE_ALL>();
  DataCopy(Global<int32_t>(target), Tile(), count);  // store
  PipeBarrier<PIPE_ALL>();
}

}  // namespace

struct Pair {
  uint8_t small;
  uint64_t large;
};

#define KERNEL extern "C" __global__ __aicore__ void

KERNEL copy(GM_ADDR target, GM_ADDR source) { Move(target, source); }

KERNEL copy_from_address(GM_ADDR target, uint64_t source) {
  Move(target, reinterpret_cast<GM_ADDR>(source));
}

KERNEL echo(GM_ADDR out, int8_t tiny, uint64_t huge, bool flag, half rough, double fine, Pair pair,
            GM_ADDR nothing) {
  const double seen[] = {
      double(tiny), double(huge),       double(flag),       double(float(rough)),
      fine,         double(pair.small), double(pair.large), double(nothing == nullptr)};
  for (int i = 0; i < 8; ++i) Global<double>(out).SetValue(i, seen[i]);
}

KERNEL two_faults(GM_ADDR target, GM_ADDR source) {
  DataCopy(Tile(), Global<int32_t>(source), kCount);
  DataCopy(Global<int32_t>(target), Tile(), kCount);  // too early
  SetAtomicAdd<int32_t>();                            // left on
}

KERNEL die(GM_ADDR data, int how) {
  Move(data, data);
  if (how == 0) *static_cast<volatile int*>(nullptr) = 0;
  if (how == 1) __builtin_abort();
  if (how == 2) _exit(3);
  for (volatile int spin = 0; how == 3;) (void)+spin;
  while (how == 4) PipeBarrier<PIPE_ALL>();
  while (how == 5) Move(data, data);
}

KERNEL slow(GM_ADDR data, uint32_t tiles, uint32_t microseconds) {
  for (uint32_t tile = 0; tile < tiles; ++tile, data += kCount * sizeof(int32_t)) {
    Move(data, data);
    for (const clock_t start = clock(); clock() - start < microseconds;) {
    }
  }
}

// Rank 0 writes into rank 1's window, and then raises its flag.
KERNEL hand_over(GM_ADDR own, GM_ADDR window, GM_ADDR flag, uint32_t rank, bool waits) {
  if (rank == 0) {
    Move(window, own);
    return Move(flag, own, 8);
  }
  for (bool seen = !waits; !seen; PipeBarrier<PIPE_ALL>()) {
    DataCopy(Tile(), Global<int32_t>(flag), 8);
    PipeBarrier<PIPE_ALL>();
    seen = Tile().GetValue(0) != 0;
  }
  Move(own, window);
}

// Its own argument goes through the window of the built-in layout to the output.
KERNEL via_window(hccl::ServerArgs args, GM_ADDR extra, uint32_t count) {
  if (GetBlockIdx() != 0) return;
  Move(reinterpret_cast<GM_ADDR>(args.windows[args.rank]), extra, count);
  Move(reinterpret_cast<GM_ADDR>(args.output), reinterpret_cast<GM_ADDR>(args.windows[args.rank]),
       count);
}
