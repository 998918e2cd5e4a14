// Makes one rank's launches, by the same host rules as the verifier, in a communicator's memory.
#pragma once

#include <vector>

#include "hccl/comm/kernels.h"
#include "hccl/comm/segment.h"
#include "hccl/runtime/kernel_run.h"
#include "launch/host.h"

namespace hccl_cpu {

// What goes to each rank or comes from it, in elements.
struct Shares {
  PerRank counts{};
  PerRank displacements{};
};

struct KernelCall {
  Kernel kernel;
  const Dtype* type;
  Range input;
  Range output;
  uint64_t count = 0;  // Of the whole array, or of the largest share.
  uint32_t reduceOp = 0;
  uint32_t root = 0;  // For send and receive, the peer.
  bool isDeterministic = false;
  bool isGraphMode = false;
  const Shares* sent = nullptr;
  const Shares* received = nullptr;
  const uint64_t* countMatrix = nullptr;
  const launch::Message* message = nullptr;
};

class Launcher final : private launch::CommMemory {
 public:
  // `rank` is this one's among `members`; traces show it as `shownRank`.
  Launcher(std::vector<Areas> members, uint32_t rank, uint32_t shownRank);

  std::vector<cpu_model::Launch> Launches(const KernelCall& call);
  // For a call in op mode whose shares follow from its count. If it repeats the last such call, it
  // gets the same launches, tag included, as in a replay of a graph.
  std::vector<cpu_model::Launch> CachedLaunches(const KernelCall& call);
  // Where a rank's input must be in graph mode on a server: in the half that no window uses.
  Range GraphInput(uint32_t rank) const;
  // One of the `dynamic_*` kernels.
  cpu_model::Launch Elementwise(Kernel kernel, const Dtype& type, Range x, Range y, Range result);

 private:
  Range Of(uint32_t rank, launch::Area area, uint64_t bytes) override;
  void Trace(Kernel kernel, const cpu_model::Launch& launch, bool isGraphMode) const;

  const std::vector<Areas> members_;
  const uint32_t rank_;
  const uint32_t shownRank_;
  const launch::Config config_;
  launch::Host host_{*this};
  KernelCall cachedCall_{};
  std::vector<cpu_model::Launch> cachedLaunches_;
};

}  // namespace hccl_cpu
