// Rank tables of versions 1.0, 1.2 and 2.0.
#pragma once

#include "hccl/comm/topology.h"

namespace hccl_cpu {

struct RankTable {
  Topology topology;
  // All that it says, however it is laid out or wherever it is kept. Its ranks meet on this.
  std::string content;
};

// Throws HCCL_E_PARA with the file and line.
RankTable ReadRankTable(const char* path);

}  // namespace hccl_cpu
