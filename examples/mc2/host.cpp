// Four ranks, a thread each, ask for their group's topology, fill the tiling blocks to suit it, and
// run the fused kernel: once with an all-reduce, and once with a reduce-scatter.
#include <hccl/hccl.h>
#include <hccl/hccl_cpu_fused.h>
#include <mc2_hcom_topo_info.h>
#include <tiling/hccl/hccl_tiling.h>

#include <cstdlib>
#include <thread>
#include <vector>

#include "scale_tiling.h"

namespace {

using Mc2Hcom::MC2HcomTopology;

constexpr uint32_t kRanks = 4;
constexpr uint32_t kCount = 6400;
constexpr const char* kGroup = "tensor_parallel";

// A call that fails has said why on standard error.
void Check(int result) {
  if (result != 0) std::_Exit(1);
}

// Rank r has x[i] = i + r and scales it by r + 1, so the ranks' results add up to this.
float Expected(uint32_t i) { return 10 * i + 20; }

void* UploadInput(uint32_t rank) {
  std::vector<float> x(kCount);
  for (uint32_t i = 0; i < kCount; ++i) x[i] = i + rank;
  void* onDevice;
  const size_t bytes = kCount * sizeof(float);
  Check(aclrtMalloc(&onDevice, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemcpy(onDevice, bytes, x.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return onDevice;
}

std::string AlgorithmFor(HcclCMDType op) {
  uint32_t topology;
  Check(MC2HcomTopology::TryGetGroupTopoType(kGroup, &topology));
  const std::string name = op == HCCL_CMD_ALLREDUCE ? "AllReduce" : "ReduceScatter";
  return name + (topology & COMM_MESH ? "=level0:fullmesh" : "=level0:ring");
}

void RunOperator(HcclCMDType op, uint32_t rank, void* x, aclrtStream stream) {
  uint32_t ranks;
  void* groupBuffer;
  uint64_t groupBufferBytes;
  Check(MC2HcomTopology::CommGetInstSizeByGroup(kGroup, &ranks));
  Check(MC2HcomTopology::CommGetHcclBufferByGroup(kGroup, &groupBuffer, &groupBufferBytes));

  const std::string algorithm = AlgorithmFor(op);
  AscendC::Mc2CcTilingConfig config(kGroup, op, algorithm, HCCL_REDUCE_SUM, HCCL_DATA_TYPE_FP32,
                                    HCCL_DATA_TYPE_FP32);
  ScaleTiling tiling{};
  Check(config.GetTiling(tiling.init));
  Check(config.GetTiling(tiling.collective));
  tiling.count = kCount;
  tiling.factor = rank + 1;

  const bool scatters = op == HCCL_CMD_REDUCE_SCATTER;
  std::vector<float> y(scatters ? kCount / ranks : kCount);
  const size_t bytes = y.size() * sizeof(float);
  void* onDevice;
  Check(aclrtMalloc(&onDevice, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  void* const arguments[] = {x, groupBuffer};
  Check(HcclCpuLaunchFused("scale_kernel.o", "scale_and_reduce", arguments, 2, &tiling,
                           sizeof(tiling), onDevice, y.size(), stream));
  Check(aclrtSynchronizeStream(stream));
  Check(aclrtMemcpy(y.data(), bytes, onDevice, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  Check(aclrtFree(onDevice));

  const uint32_t first = scatters ? rank * y.size() : 0;
  for (uint32_t i = 0; i < y.size(); ++i) {
    if (y[i] == Expected(first + i)) continue;
    std::fprintf(stderr, "rank %u: y[%u] is %g, not %g\n", rank, i, y[i], Expected(first + i));
    std::_Exit(1);
  }
  std::printf("rank %u, %s: %zu values from %g to %g, as expected\n", rank, algorithm.c_str(),
              y.size(), y.front(), y.back());
}

void RunRank(uint32_t rank, const HcclRootInfo* root) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  std::strcpy(config.hcclCommName, kGroup);
  HcclComm comm;
  aclrtStream stream;
  Check(aclrtSetDevice(rank));
  Check(aclrtCreateStream(&stream));
  Check(HcclCommInitRootInfoConfig(kRanks, root, rank, &config, &comm));

  void* x = UploadInput(rank);
  RunOperator(HCCL_CMD_ALLREDUCE, rank, x, stream);
  RunOperator(HCCL_CMD_REDUCE_SCATTER, rank, x, stream);

  Check(aclrtFree(x));
  Check(HcclCommDestroy(comm));
  Check(aclrtDestroyStream(stream));
}

}  // namespace

int main() {
  HcclRootInfo root;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(HcclGetRootInfo(&root));
  std::vector<std::thread> threads;
  for (uint32_t rank = 0; rank < kRanks; ++rank) threads.emplace_back(RunRank, rank, &root);
  for (std::thread& thread : threads) thread.join();
  return aclFinalize();
}
