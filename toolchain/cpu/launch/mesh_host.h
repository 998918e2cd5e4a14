// What the hosts of the 950 launch for a call: hcomm's, and hccl's.
#pragma once

#include <map>
#include <vector>

#include "launch/comm_memory.h"
#include "launch/kernel_launch.h"
#include "launch/mesh_rules.h"

namespace launch {

class MeshHost {
 public:
  explicit MeshHost(CommMemory& memory) : memory_(memory) {}

  std::vector<cpu_model::Launch> Launches(const Request& request);

 private:
  uint32_t& NextCall(const Request& request, bool isGraphMode);
  Range ControlBuffer(uint32_t rank, const Request& request);
  KernelLaunch Prepare(const Request& request, uint64_t windowBytes);
  cpu_model::Launch Superkernel(const Request& request);
  cpu_model::Launch Slice(const Request& request, const MeshSlice& slice, uint32_t tag);

  CommMemory& memory_;
  std::map<std::pair<uint32_t, bool>, uint32_t> nextCalls_;  // By rank and mode.
};

}  // namespace launch
