// The host's own transfers between the ranks that have the same place in their 910B servers.
#pragma once

#include <vector>

#include "launch/comm_memory.h"
#include "launch/request.h"

namespace launch {

struct Transfer {
  Range target, source;
  bool reduces = false;  // With the call's reduction, into what the target holds.
};

class Column {
 public:
  Column(const Request& request, CommMemory& memory);

  uint32_t RankIn(uint32_t server) const { return server * devices_ + request_.rank % devices_; }

  // Makes the transfers in order, between two meetings of the column. Nothing orders the ranks of
  // one server: that is the kernels' job.
  cpu_model::Launch Step(std::vector<Transfer> transfers) const;

 private:
  const Request& request_;
  const uint32_t devices_;
  std::vector<cpu_model::Grant> notifications_;  // Of each rank, with a word for each of them.
};

}  // namespace launch
