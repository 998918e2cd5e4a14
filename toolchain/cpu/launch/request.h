// One rank's part in a call, with all that the host's rules depend on.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/launch.h"
#include "launch/call.h"
#include "launch/vocabulary.h"

namespace launch {

constexpr uint64_t kKiB = 1 << 10;
constexpr uint64_t kMiB = 1 << 20;
constexpr uint32_t kLastTag = 1000;

constexpr uint64_t DivideUp(uint64_t value, uint64_t by) { return (value + by - 1) / by; }

struct Config {
  cpu_model::Chip chip;
  uint32_t deviceType;
  uint32_t ranks;
  uint64_t bufferBytes;  // HCCL_BUFFSIZE.
  uint32_t firstTag;
  uint64_t seed;
  // The entries of the sync object, which hcomm 9.1 launches after the last tag. Null for 9.2.
  const cpu_model::Entry* clearFlags;
  const cpu_model::Entry* rdmaBarrier;
};

struct Request {
  const Config& config;
  const Call& call;
  uint32_t rank;
  Operator op = OperatorNamed(call.op);
  Layout layout = LayoutNamed(call.layout);
  // Unlike a core limit, this can leave a server fewer blocks than ranks. Our kernels allow that.
  uint32_t mostBlocks = ~0u;

  const RankArguments& Own() const { return call.ranks[rank]; }
  uint32_t Ranks() const { return config.ranks; }
  uint64_t Bytes() const { return call.count * call.elementBytes; }

  bool IsA3() const { return config.deviceType == kDeviceType910_93; }
  // Whether hccl's host has the layout. All others are hcomm's.
  bool IsHccl() const {
    return layout == Layout::kMeshV2 || layout == Layout::kMeshV2V256 ||
           layout == Layout::kSuperkernelMeshV2;
  }
  bool IsOnMesh() const {
    return IsHccl() || layout == Layout::kMesh || layout == Layout::kSuperkernelMesh;
  }
  bool IsDeterministicReduction() const {
    return call.isDeterministic && (op == Operator::kAllReduce || op == Operator::kReduceScatter ||
                                    op == Operator::kReduceScatterV);
  }
  bool IsSuperkernel() const {
    return layout == Layout::kSuperkernelServer || layout == Layout::kSuperkernelCrossnode ||
           layout == Layout::kSuperkernelMesh || layout == Layout::kSuperkernelMeshV2;
  }
  bool IsGraphMode() const { return call.isGraphMode || IsSuperkernel(); }
  uint32_t FusedCores(uint32_t blocks) const {
    return std::min(blocks + call.spareCores, config.chip.cores);
  }

  // The caller's own memory. The output comes first, since it may be the input too.
  std::vector<cpu_model::Grant> OwnGrants() const {
    using cpu_model::Access;
    std::vector<cpu_model::Grant> grants = {{Own().output, Access::kWrite, "output", rank},
                                            {Own().input, Access::kRead, "input", rank}};
    if (const int32_t* counters = Own().counters) {
      grants.push_back({Range::At(counters, 2 * sizeof(int32_t)), Access::kWrite, "counter", rank});
      grants.push_back({Range::At(counters + 2, sizeof(int32_t)), Access::kRead, "addend", rank});
    }
    for (uint32_t i = 0; i < Own().messageCount; ++i) {
      const Message& message = Own().messages[i];
      const Access access = message.isReceive ? Access::kWrite : Access::kRead;
      grants.push_back({message.buffer, access, "message", rank});
    }
    return grants;
  }
};

}  // namespace launch
