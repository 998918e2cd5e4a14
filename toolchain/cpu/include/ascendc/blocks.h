// Waits between the blocks of one launch.
#pragma once

#include "ascendc/sync.h"

namespace AscendC {

#define CPU_MODEL_ONLY_VECTOR_CORES(holds) static_assert(holds, "mixed launches are not modelled")

template <bool kIsVectorOnly = true, typename Use = void>
void SyncAll(Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(SyncAll, Use);
  CPU_MODEL_ONLY_VECTOR_CORES(kIsVectorOnly);
  cpu_model::JoinBlocks(site);
}

template <bool kIsVectorOnly = true>
void SyncAll(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& scratch,
             int32_t blocks = 0, Site site = Site::Here()) {
  cpu_model::JoinBlocksThrough(flags.Operand(), scratch.Operand(), blocks, site);
}

// A wait ends once every block has set the flag. The other modes join the cores of one AI core.
template <uint8_t kMode, pipe_t kPipe, typename Use = void>
void CrossCoreSetFlag(uint16_t id, Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(CrossCoreSetFlag, Use);
  CPU_MODEL_ONLY_VECTOR_CORES(kMode == 0);
  static_assert(kPipe != PIPE_S && kPipe != PIPE_ALL, "a flag is set by PIPE_V or a copy pipe");
  cpu_model::SetCrossCoreFlag(id, cpu_model::Pipe(kPipe), site);
}

template <uint8_t kMode = 0, pipe_t = PIPE_S, typename Use = void>
void CrossCoreWaitFlag(uint16_t id, Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(CrossCoreWaitFlag, Use);
  CPU_MODEL_ONLY_VECTOR_CORES(kMode == 0);
  cpu_model::WaitCrossCoreFlag(id, site);
}

// Each pair of block and event has 32 bytes of `flags`, which must start as zeros.
#define CPU_MODEL_FLIP_FLAG(Name, from)                                                          \
  template <bool kIsVectorOnly = true>                                                           \
  void Name(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& scratch,             \
            int32_t block, int32_t event, Site site = Site::Here()) {                            \
    CPU_MODEL_ONLY_VECTOR_CORES(kIsVectorOnly);                                                  \
    cpu_model::FlipFlag({#Name, site, cpu_model::kArchitecture},                                 \
                        flags[8 * (GetBlockNum() * event + block)].Operand(), scratch.Operand(), \
                        from);                                                                   \
  }

CPU_MODEL_FLIP_FLAG(IBSet, 0)
CPU_MODEL_FLIP_FLAG(IBWait, 1)

// Blocks take turns, so that atomic sums come out the same each time. As on the device, the round
// is counted in `scratch`, behind 32 bytes for each block. The model needs no flags in memory.
template <typename Int>
void InitDetermineComputeWorkspace(const GlobalTensor<Int>& /*flags*/,
                                   const LocalTensor<Int>& scratch, Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(WaitPreBlock, Int);
  cpu_model::DrainAllPipes(site);
  scratch.SetValue(8 * GetBlockNum(), 1, site);
}

template <typename Int>
void WaitPreBlock(const GlobalTensor<Int>& /*flags*/, const LocalTensor<Int>& scratch,
                  Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(WaitPreBlock, Int);
  cpu_model::AwaitTurn(scratch.GetValue(8 * GetBlockNum(), site) == 1, site);
}

template <typename Int>
void NotifyNextBlock(const GlobalTensor<Int>& /*flags*/, const LocalTensor<Int>& scratch,
                     Site site = Site::Here()) {
  scratch(8 * GetBlockNum(), site) += 1;
  cpu_model::PassTurn(site);
}

// These let the parts of a superkernel overlap. The model runs one launch after the other.
template <pipe_t... kPipes>
void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

}  // namespace AscendC
