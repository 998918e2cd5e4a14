// The barriers in hardware between the blocks of one launch.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "isa/memory.h"

namespace cpu_model {

// `Arrival` is what a block leaves for the others. Its nth arrival at a barrier belongs to round n.
template <typename Arrival>
class Barriers {
 public:
  void Arrive(uint32_t barrier, uint32_t block, Arrival arrival) {
    rounds_[{barrier, counts_[{barrier, block}].arrivals++}].arrivals.push_back(std::move(arrival));
  }

  bool HaveArrived(uint32_t barrier, uint32_t block, uint32_t blocks) {
    return rounds_[{barrier, counts_[{barrier, block}].departures}].arrivals.size() >= blocks;
  }

  // Once they have arrived.
  std::vector<Arrival> Depart(uint32_t barrier, uint32_t block, uint32_t blocks) {
    const auto round = rounds_.find({barrier, counts_[{barrier, block}].departures++});
    std::vector<Arrival> arrivals = round->second.arrivals;
    if (++round->second.departures == blocks) rounds_.erase(round);
    return arrivals;
  }

 private:
  struct Counts {
    uint32_t arrivals = 0;
    uint32_t departures = 0;
  };
  struct Round {
    std::vector<Arrival> arrivals;
    uint32_t departures = 0;
  };

  std::map<std::pair<uint32_t, uint32_t>, Counts> counts_;  // By barrier and block.
  std::map<std::pair<uint32_t, uint32_t>, Round> rounds_;   // By barrier and number.
};

}  // namespace cpu_model
