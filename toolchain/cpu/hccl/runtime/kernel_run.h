// One launch in progress, on the core that HCCL_CPU_CHECK chooses for it.
#pragma once

#include "fast/run.h"
#include "hccl/runtime/checked_machine.h"
#include "hccl/runtime/footprint.h"

namespace hccl_cpu {

// The progress of several parts is the greatest of theirs. Work that is checked runs on the checked
// machine, which finds its deadlocks by itself.
enum class Progress { kDone, kStuck, kChecked, kMoved };

// For the task that the stream is running.
class KernelRun {
 public:
  // A user's kernel may also touch all memory that its device can reach.
  KernelRun(cpu_model::Launch launch, LaunchOrigin origin, Stream& stream,
            cpu_model::fast::Peers& peers);

  // Blocks for a moment at most. Throws if the kernel has failed.
  Progress Advance();

 private:
  void GrantReachableMemory(cpu_model::Launch& launch, LaunchOrigin& origin);

  Stream& stream_;
  const char* const name_;
  std::vector<std::shared_ptr<Allocation>> reachable_;
  Footprint footprint_;
  std::optional<cpu_model::fast::Run> fast_;
  std::optional<CheckedLaunch> checked_;
};

cpu_model::Chip TheChip();

// Runs a launch that belongs to no communicator through to its end.
void RunUserKernel(cpu_model::Launch launch, const char* name, cpu_model::Site site,
                   Stream& stream);

}  // namespace hccl_cpu
