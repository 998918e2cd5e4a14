// What can be said exactly of a run, with no assumption about speeds.
#pragma once

#include <array>
#include <map>

#include "cost/task.h"
#include "isa/clock.h"

namespace cost {

// Bytes leave out polls, other than `polledBytes`.
struct Counts {
  // The longest chain of transfers between ranks in which each waits for the one before.
  uint32_t hops = 0;
  uint64_t signals = 0;
  uint64_t blockSignals = 0;  // The most of any one block, like the next.
  uint64_t blockPolledBytes = 0;
  uint64_t movedBytes = 0;  // To and from global memory.
  std::array<uint64_t, cpu_model::kPipes> pipeBytes = {};
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> linkBytes;  // By sender and receiver.
};

// In `order`, each task comes after all that it depends on.
Counts Count(const Graph& tasks, const std::vector<TaskId>& order);

}  // namespace cost
