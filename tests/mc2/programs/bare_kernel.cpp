// A fused kernel that computes nothing. It calls the int32 superkernel that its tiling data names.
#include "kernel_operator.h"
#include "kernel_tiling/hccl_structs.h"

#if __NPU_ARCH__ == 3510
#define sk_allreduce_int32 sk_allreduce_mesh_1d_twoshot_int32
#define sk_allgather_int32 sk_allgather_mesh_1d_int32
#define sk_reducescatter_int32 sk_reducescatter_mesh_1d_int32
#define sk_alltoall_int32 sk_alltoall_mesh_1d_int32
#endif

using Superkernel = void(uint64_t);
extern "C" Superkernel sk_allreduce_int32, sk_allgather_int32, sk_reducescatter_int32,
    sk_alltoall_int32;

extern "C" void bare(GM_ADDR tiling, uint64_t offset) {
  const auto* block = reinterpret_cast<Mc2CcTilingFields*>(tiling + sizeof(Mc2InitTiling));
  if (block->stepSize == 13) AscendC::Trap();
  if (block->opType == 2) sk_allreduce_int32(offset);
  if (block->opType == 6) sk_allgather_int32(offset);
  if (block->opType == 7) sk_reducescatter_int32(offset);
  if (block->opType == 10) sk_alltoall_int32(offset);
}

CPU_MODEL_OBJECT();
CPU_MODEL_ENTRY(bare);
