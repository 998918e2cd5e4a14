// Says who waits for what.
#pragma once

#include <vector>

#include "checked/core.h"

namespace cpu_model {

struct Waiter {
  const CheckedCore* core;
  Range awaited;  // Empty at a barrier.
};

// `idleRanks` have nothing left to run.
Finding ExplainDeadlock(std::vector<Waiter> waiters, const std::vector<uint32_t>& idleRanks);

}  // namespace cpu_model
