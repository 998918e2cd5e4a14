// One launch by the host of the 910B and 910_93, and how its arguments are laid out.
#pragma once

#include <vector>

#include "launch/kernel_launch.h"
#include "launch/server_rules.h"

namespace launch {

struct ServerLaunch {
  // With the call's own ranks and buffers, and as yet no peers.
  ServerLaunch(const Request& request, const Choice& choice);

  void AddPeer(const cpu_model::Grant& window, const cpu_model::Grant& flagArea);
  // Moves the peers' addresses from the arguments into a table in global memory.
  void UsePeerTable();
  cpu_model::Launch Finish(uint32_t tag) const;

  const Request& request;
  const Choice& choice;
  KernelLaunch kernel;
  uint32_t rank, ranks;
  uint64_t input, output;
  uint64_t windowBytes;
  std::vector<uint64_t> windows, flagAreas;
  uint32_t servers = 1;
  int32_t rdmaStep = -1;
  uint64_t rmaInfo = 0;
};

}  // namespace launch
