// A fused kernel: scales x into the group's buffer, then reduces that across the ranks.
#include "kernel_operator.h"
#include "scale_tiling.h"

// The delivered superkernels.
#if __NPU_ARCH__ == 3510
#define ALL_REDUCE sk_allreduce_mesh_1d_oneshot_float32
#define REDUCE_SCATTER sk_reducescatter_mesh_1d_float32
#else
#define ALL_REDUCE sk_allreduce_float32
#define REDUCE_SCATTER sk_reducescatter_float32
#endif
extern "C" __aicore__ void ALL_REDUCE(uint64_t argsOffset);
extern "C" __aicore__ void REDUCE_SCATTER(uint64_t argsOffset);

namespace {

constexpr uint32_t kAllReduce = 2, kReduceScatter = 7;  // Of HcclCMDType, which is the host's.
constexpr uint32_t kTile = 1024;

// The pipes of a core run in parallel. This makes one wait until another has finished.
template <AscendC::HardEvent kEvent>
__aicore__ inline void WaitFor(AscendC::TPipe& pipe) {
  const auto id = pipe.FetchEventID(kEvent);
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

// The blocks take tiles in turn.
__aicore__ inline void Scale(GM_ADDR x, GM_ADDR scaled, uint32_t count, float factor) {
  using AscendC::HardEvent;
  AscendC::GlobalTensor<float> source, target;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(scaled));
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kTile * sizeof(float));
  const AscendC::LocalTensor<float> tile = buffer.Get<float>();

  const uint32_t stride = AscendC::GetBlockNum() * kTile;
  for (uint32_t at = AscendC::GetBlockIdx() * kTile; at < count; at += stride) {
    const uint32_t length = count - at < kTile ? count - at : kTile;
    AscendC::DataCopy(tile, source[at], length);
    WaitFor<HardEvent::MTE2_V>(pipe);
    AscendC::Muls(tile, tile, factor, length);
    WaitFor<HardEvent::V_MTE3>(pipe);
    AscendC::DataCopy(target[at], tile, length);
    WaitFor<HardEvent::MTE3_MTE2>(pipe);
  }
}

}  // namespace

extern "C" __global__ __aicore__ void scale_and_reduce(GM_ADDR x, GM_ADDR groupBuffer,
                                                       GM_ADDR tilingData, uint64_t argsOffset) {
  const auto* tiling = reinterpret_cast<const __gm__ ScaleTiling*>(tilingData);
  Scale(x, groupBuffer, tiling->count, tiling->factor);

  // A superkernel's blocks read what other blocks have written.
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::SyncAll();

  switch (reinterpret_cast<const __gm__ Mc2CcTilingFields*>(&tiling->collective)->opType) {
    case kAllReduce:
      return ALL_REDUCE(argsOffset);
    case kReduceScatter:
      return REDUCE_SCATTER(argsOffset);
    default:
      AscendC::Trap();
  }
}
