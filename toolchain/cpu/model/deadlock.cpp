#include "model/deadlock.h"

#include <algorithm>
#include <set>

namespace cpu_model {

Fault ExplainDeadlock(std::vector<Waiter> waiters, const std::vector<uint32_t>& idleRanks) {
  for (const Waiter& waiter : waiters) {
    if (const std::optional<Act> write = waiter.core->cache.UnflushedWrite()) {
      return {"stale-cache",
              "all blocks wait, and this scalar write is still in its core's cache; it needs "
              "DataCacheCleanAndInvalid",
              {*write, waiter.core->current}};
    }
  }

  // Those in the earliest call hold up the rest. One block speaks for each rank.
  constexpr size_t kMostNamed = 8;
  std::stable_sort(waiters.begin(), waiters.end(), [](const Waiter& a, const Waiter& b) {
    return a.core->launch.step < b.core->launch.step;
  });
  Fault fault{"deadlock", std::to_string(waiters.size()) + " waiting and no block can run", {}};
  std::set<uint32_t> named;
  for (const auto& [core, awaited] : waiters) {
    if (named.size() == kMostNamed || !named.insert(core->id.rank).second) continue;
    fault.parties.push_back(core->current);
    fault.message += "; rank " + std::to_string(core->id.rank) + " block " +
                     std::to_string(core->id.block) + " polls " +
                     Describe(core->launch.grants, awaited);
  }
  for (size_t i = 0; i < std::min(idleRanks.size(), kMostNamed); ++i) {
    fault.message += "; rank " + std::to_string(idleRanks[i]) + " has finished";
  }
  return fault;
}

}  // namespace cpu_model
