// What hcomm's host for the 910B and 910_93 launches for a call.
#pragma once

#include <map>
#include <vector>

#include "launch/comm_memory.h"
#include "launch/server_stream.h"

namespace launch {

class ServerHost {
 public:
  explicit ServerHost(CommMemory& memory) : memory_(memory) {}

  std::vector<cpu_model::Launch> Launches(const Request& request);

  Range FlagArea(uint32_t rank, bool isGraphMode);

 private:
  ServerLaunch WithAllPeers(const Request& request, const Choice& choice);
  cpu_model::Grant WindowOf(uint32_t peer, const Request& request, const Choice& choice);

  CommMemory& memory_;
  std::map<std::pair<uint32_t, bool>, uint32_t> nextTags_;  // By rank and mode.
};

}  // namespace launch
