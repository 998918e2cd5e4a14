// Where each rank is said to be. All run on this machine; the names are labels.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hccl_cpu {

struct NetLevel {
  uint32_t layer;
  std::string instance;
  std::string type;
};

struct Place {
  int32_t device = -1;
  std::string server;            // Empty without a rank table.
  std::string superPod;          // Empty unless one of version 1.2 lists the server in a pod.
  std::vector<NetLevel> levels;  // From one of version 2.0.
};

// By rank.
using Topology = std::vector<Place>;

}  // namespace hccl_cpu
