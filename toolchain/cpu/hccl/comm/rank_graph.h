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
  // One if the two ranks share an instance of the layer, and otherwise none.
  std::vector<CommLink> Links(uint32_t layer, uint32_t from, uint32_t to) const;

 private:
  // Null if that rank is not in the layer.
  const NetLevel* LevelOf(uint32_t rank, uint32_t layer) const;
  const NetLevel& OwnLevel(uint32_t layer) const;
  std::vector<uint32_t> RanksIn(const NetLevel& instance) const;

  uint32_t rank_;
  // By rank.
  std::vector<std::vector<NetLevel>> levels_;
  std::vector<int32_t> devices_;
};

}  // namespace hccl_cpu
