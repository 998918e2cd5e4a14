// The argument blocks of the 910B and 910_93 hosts.
#pragma once

#include <vector>

#include "launch/kernel_launch.h"
#include "launch/server_rules.h"

namespace launch {

struct ServerLaunch {
  ServerChoice choice;
  uint32_t tag;
  // Of every rank; with a peer table, the own window, then the own flag area and the table.
  std::vector<uint64_t> windows;
  std::vector<uint64_t> flagAreas;
};

Packed PackServerArguments(const Request& request, const ServerLaunch& launch);

}  // namespace launch
