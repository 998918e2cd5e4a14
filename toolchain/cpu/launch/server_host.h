// What the 910B and 910_93 hosts launch for a call.
#pragma once

#include <map>
#include <vector>

#include "launch/comm_memory.h"
#include "launch/server_rules.h"

namespace launch {

class ServerHost {
 public:
  explicit ServerHost(CommMemory& memory) : memory_(memory) {}

  std::vector<cpu_model::Launch> Launches(const Request& request);

  Range FlagArea(uint32_t rank, bool isGraphMode);

 private:
  cpu_model::Launch Collective(const Request& request, const ServerChoice& choice, uint32_t tag);
  cpu_model::Launch Sync(const Request& request, uint32_t tag);
  void AppendClear(const Request& request, std::vector<cpu_model::Launch>& launches);
  cpu_model::Grant WindowOf(uint32_t peer, const Request& request, const ServerChoice& choice);
  cpu_model::Grant FlagAreaOf(uint32_t peer, const Request& request);

  CommMemory& memory_;
  std::map<std::pair<uint32_t, bool>, uint32_t> nextTags_;  // By rank and mode.
};

}  // namespace launch
