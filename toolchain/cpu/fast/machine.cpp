#include "fast/machine.h"

namespace cpu_model::fast {

std::vector<Finding> FastMachine::Run() {
  // A block that only reads looks like one that waits.
  constexpr uint32_t kRoundsBeforeDeadlock = 100'000;
  std::vector<std::optional<fast::Run>> runs(queues_.size());
  for (uint32_t idleRounds = 0; idleRounds < kRoundsBeforeDeadlock; ++idleRounds) {
    bool isOver = true;
    for (size_t rank = 0; rank < queues_.size(); ++rank) {
      std::optional<fast::Run>& run = runs[rank];
      if (!run || run->IsFinished()) {
        if (queues_[rank].empty()) continue;
        run.emplace(std::move(queues_[rank].front()), chip_, static_cast<Peers&>(*this));
        queues_[rank].pop_front();
      }
      isOver = false;
      try {
        if (run->Advance()) idleRounds = 0;
      } catch (const KernelError& error) {
        return {error.finding};
      }
    }
    if (isOver) return {};
  }
  return {{"deadlock", "no block can run", {}, {}, /*isFatal=*/true}};
}

}  // namespace cpu_model::fast
