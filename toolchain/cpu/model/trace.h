// The machine's latest instructions, for the timeline of a report.
#pragma once

#include <functional>
#include <vector>

#include "model/fault.h"

namespace cpu_model {

class Trace {
 public:
  void Stamp(Act& act) {
    act.tick = ticks_;
    if (observer) observer(act);
    if (isPaused) return;
    ++ticks_;
    if (ring_.size() < kCapacity) {
      ring_.push_back(act);
    } else {
      ring_[act.tick % kCapacity] = act;
    }
  }

  // What the party's block did before and after it, as far as that is still known.
  std::vector<Act> Around(const Act& party, size_t eachWay) const {
    std::vector<Act> acts;
    size_t later = 0;
    for (uint64_t tick = ticks_ - ring_.size(); tick < ticks_ && later < eachWay; ++tick) {
      const Act& act = ring_[tick % kCapacity];
      if (act.rank != party.rank || act.block != party.block) continue;
      if (tick > party.tick) ++later;
      if (tick <= party.tick && acts.size() > eachWay) acts.erase(acts.begin());
      acts.push_back(act);
    }
    return acts;
  }

  std::function<void(const Act&)> observer;
  bool isPaused = false;  // While blocks only spin, which would push out all that led there.

 private:
  static constexpr size_t kCapacity = 1 << 13;

  std::vector<Act> ring_;
  uint64_t ticks_ = 0;
};

}  // namespace cpu_model
