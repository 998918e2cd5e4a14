// Runs the launches of several ranks on the fast core, on this thread. It stands in for the checked
// machine, so that one test can run on both.
#pragma once

#include <deque>
#include <vector>

#include "fast/run.h"

namespace cpu_model::fast {

class FastMachine final : private Peers {
 public:
  FastMachine(Chip chip, uint32_t ranks) : chip_(chip), queues_(ranks) {}

  void Enqueue(uint32_t rank, Launch launch) { queues_.at(rank).push_back(std::move(launch)); }

  // Until all launches are over, or to the only finding: one that stops a block, or a deadlock.
  std::vector<Finding> Run();

 private:
  void AnnounceWrite(uint64_t /*address*/) override {}

  Chip chip_;
  std::vector<std::deque<Launch>> queues_;
};

}  // namespace cpu_model::fast
