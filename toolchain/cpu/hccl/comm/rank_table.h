// Rank tables of versions 1.0, 1.2 and 2.0, and the older form with a group_list.
#pragma once

#include "hccl/comm/topology.h"

namespace hccl_cpu {

struct RankTable {
  Topology topology;
  // All that it says, however it is laid out.
  std::string content;
};

// Throws with the file and line.
RankTable ReadRankTable(const char* path);

}  // namespace hccl_cpu
