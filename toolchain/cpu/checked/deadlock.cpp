#include "checked/deadlock.h"

#include <algorithm>
#include <set>

#include "checked/grants.h"

namespace cpu_model {

Finding ExplainDeadlock(std::vector<Waiter> waiters, const std::vector<uint32_t>& idleRanks) {
  for (const Waiter& waiter : waiters) {
    if (const std::optional<Instruction> write = waiter.core->UnflushedWrite()) {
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
  Finding finding{"deadlock", std::to_string(waiters.size()) + " waiting and no block can run", {}};
  std::set<uint32_t> named;
  for (const auto& [core, awaited] : waiters) {
    if (named.size() == kMostNamed || !named.insert(core->current.rank).second) continue;
    finding.parties.push_back(core->current);
    finding.message += "; rank " + std::to_string(core->current.rank) + " block " +
                       std::to_string(core->current.block) +
                       (awaited.Bytes() == 0 ? std::string(" waits in ") + core->current.what
                                             : " polls " + Describe(core->launch.grants, awaited));
  }
  for (size_t i = 0; i < std::min(idleRanks.size(), kMostNamed); ++i) {
    finding.message += "; rank " + std::to_string(idleRanks[i]) + " has finished";
  }
  return finding;
}

}  // namespace cpu_model
