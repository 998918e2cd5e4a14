// The machine's latest instructions, for the timeline of a report.
#pragma once

#include <vector>

#include "isa/finding.h"

namespace cpu_model {

class Trace {
 public:
  void Stamp(Instruction& instruction) {
    instruction.tick = ticks_;
    if (isPaused) return;
    ++ticks_;
    if (ring_.size() < kCapacity) {
      ring_.push_back(instruction);
    } else {
      ring_[instruction.tick % kCapacity] = instruction;
    }
  }

  // What the party's block did before and after it, as far as that is still known.
  std::vector<Instruction> Around(const Instruction& party, size_t eachWay) const {
    std::vector<Instruction> around;
    size_t later = 0;
    for (uint64_t tick = ticks_ - ring_.size(); tick < ticks_ && later < eachWay; ++tick) {
      const Instruction& instruction = ring_[tick % kCapacity];
      if (instruction.rank != party.rank || instruction.block != party.block) continue;
      if (tick > party.tick) ++later;
      if (tick <= party.tick && around.size() > eachWay) around.erase(around.begin());
      around.push_back(instruction);
    }
    return around;
  }

  bool isPaused = false;  // While blocks only spin, which would push out all that led there.

 private:
  static constexpr size_t kCapacity = 1 << 13;

  std::vector<Instruction> ring_;
  uint64_t ticks_ = 0;
};

}  // namespace cpu_model
