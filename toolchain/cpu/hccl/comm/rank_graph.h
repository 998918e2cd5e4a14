// The layers of a communicator's network, as one rank sees them.
#pragma once

#include <hccl/hccl_rank_graph.h>

#include "hccl/comm/communicator.h"

namespace hccl_cpu {

class RankGraph {
 public:
  explicit RankGraph(const Communicator& communicator);

  std::vector<uint32_t> Layers() const;

  // These throw HCCL_E_PARA for a layer that the rank is not in.
  CommTopo Kind(uint32_t layer) const;
  std::vector<uint32_t> OwnInstance(uint32_t layer) const;
  std::vector<uint32_t> InstanceSizes(uint32_t layer) const;

 private:
  // Null if that rank is not in the layer.
  const NetLevel* LevelOf(uint32_t rank, uint32_t layer) const;
  const NetLevel& OwnLevel(uint32_t layer) const;
  std::vector<uint32_t> RanksIn(const NetLevel& instance) const;

  uint32_t rank_;
  std::vector<std::vector<NetLevel>> levels_;  // By rank.
};

}  // namespace hccl_cpu
