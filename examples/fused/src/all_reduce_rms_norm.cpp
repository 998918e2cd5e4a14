// output = RmsNorm(AllReduce(input) + residual) * gamma, for float16 rows of `hidden` elements.
//
// It takes the arguments of HCCL's all-reduce in op mode, and its own after them. Each block stages
// its rows in the window, meets the same block of the other ranks, and sums their rows in float.
#include "collective/barrier.h"
#include "layout/server.h"

using namespace AscendC;
using hccl::Address;
using hccl::Await;

constexpr uint32_t kMostHidden = 8192;  // So that a row's buffers fit the local buffer.

class Rows {
 public:
  __aicore__ Rows(TPipe& pipe, uint32_t hidden) : hidden_(hidden) {
    pipe.InitBuffer(halves_, hidden * sizeof(half));
    pipe.InitBuffer(floats_, 3 * hidden * sizeof(float));
    row_ = halves_.Get<half>();
    sum_ = floats_.Get<float>();
    loaded_ = sum_[hidden];
    work_ = loaded_[hidden];
  }

  __aicore__ void Copy(Address target, Address source) {
    DataCopy(row_, hccl::Global<half>(source), hidden_);
    Await<HardEvent::MTE2_MTE3>();
    Store(target);
  }

  __aicore__ void StartSum(Address source) { Load(sum_, source); }

  __aicore__ void AddToSum(Address source) {
    Load(loaded_, source);
    Add(sum_, sum_, loaded_, hidden_);
  }

  __aicore__ void Normalize(Address target, Address gamma, float epsilon) {
    PipeBarrier<PIPE_V>();
    Mul(loaded_, sum_, sum_, hidden_);
    PipeBarrier<PIPE_V>();
    ReduceSum(loaded_, loaded_, work_, hidden_);
    Await<HardEvent::V_S>();
    const float scale = 1 / sqrt(loaded_.GetValue(0) / static_cast<int32_t>(hidden_) + epsilon);
    Await<HardEvent::S_V>();
    Muls(sum_, sum_, scale, hidden_);
    Load(loaded_, gamma);
    Mul(sum_, sum_, loaded_, hidden_);
    PipeBarrier<PIPE_V>();
    Cast(row_, sum_, RoundMode::CAST_RINT, hidden_);
    Await<HardEvent::V_MTE3>();
    Store(target);
  }

 private:
  __aicore__ void Load(const LocalTensor<float>& target, Address source) {
    Await<HardEvent::V_MTE2>();
    DataCopy(row_, hccl::Global<half>(source), hidden_);
    Await<HardEvent::MTE2_V>();
    PipeBarrier<PIPE_V>();
    Cast(target, row_, RoundMode::CAST_NONE, hidden_);
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Store(Address target) {
    DataCopy(hccl::Global<half>(target), row_, hidden_);
    Await<HardEvent::MTE3_MTE2>();
  }

  uint32_t hidden_;
  TBuf<TPosition::VECCALC> halves_, floats_;
  LocalTensor<half> row_;
  LocalTensor<float> sum_, loaded_, work_;
};

extern "C" __global__ __aicore__ void all_reduce_rms_norm(hccl::ServerArgs args, GM_ADDR residual,
                                                          GM_ADDR gamma, uint32_t hidden,
                                                          float epsilon) {
  const hccl::Comm comm = hccl::ReadComm(args, /*hasPeerTable=*/false, /*windowIsInput=*/false);
  const uint64_t bytes = args.count * sizeof(half), rowBytes = hidden * sizeof(half);
  const bool fits = hidden > 0 && hidden <= kMostHidden && bytes <= comm.window.bytes;
  if (!fits || rowBytes % hccl::kUnitBytes != 0 || bytes % rowBytes != 0) Trap();

  TPipe pipe;
  hccl::Barrier barrier(comm);
  Rows rows(pipe, hidden);
  const uint64_t first = comm.block * rowBytes, step = comm.blocks * rowBytes;
  for (uint64_t at = first; at < bytes; at += step) {
    rows.Copy(comm.window.of[comm.rank] + at, args.input + at);
  }
  barrier.Meet();
  for (uint64_t at = first; at < bytes; at += step) {
    rows.StartSum(reinterpret_cast<Address>(residual) + at);
    for (uint32_t peer = 0; peer < comm.size; ++peer) rows.AddToSum(comm.window.of[peer] + at);
    rows.Normalize(args.output + at, reinterpret_cast<Address>(gamma), epsilon);
  }
  barrier.Meet();  // The next call may overwrite the window.
}
