// Says who waits for what.
#pragma once

#include <vector>

#include "model/core.h"

namespace cpu_model {

struct Waiter {
  const Core* core;
  Range awaited;
};

// `idleRanks` have nothing left to run.
Fault ExplainDeadlock(std::vector<Waiter> waiters, const std::vector<uint32_t>& idleRanks);

}  // namespace cpu_model
