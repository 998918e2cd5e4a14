// Which bytes of a local buffer hold a value, and which calls left the others without one.
#pragma once

#include <deque>
#include <optional>

#include "isa/core.h"
#include "isa/range_set.h"

namespace cpu_model {

class Values {
 public:
  void Add(Range range) { held_.Add(range); }
  bool FillAllOf(Range range) const { return range.Bytes() == 0 || held_.Contains(range); }
  bool FillPartOf(Range range) const { return held_.Overlaps(range); }

  void Remove(Range range, const Instruction& cause) {
    if (range.Bytes() == 0) return;
    held_.Remove(range);
    if (losses_.size() == kLossesKept) losses_.pop_back();
    losses_.push_front({range, cause});
  }

  // The parts of the range that hold no value, in order.
  std::vector<Gap> GapsIn(Range range) const {
    if (FillAllOf(range)) return {};
    std::vector<Range> parts = held_.Within(range);
    std::vector<Gap> gaps;
    std::sort(parts.begin(), parts.end(), [](Range a, Range b) { return a.begin < b.begin; });
    parts.push_back({range.end, range.end});
    for (const Range part : parts) {
      const Range gap{range.begin, part.begin};
      if (gap.Bytes() > 0) gaps.push_back({gap, CauseOf(gap)});
      range.begin = part.end;
    }
    return gaps;
  }

  // None for bytes that nothing has touched, or whose loss is long past.
  std::optional<Instruction> CauseOf(Range gap) const {
    for (const Loss& loss : losses_) {
      if (loss.range.Overlaps(gap)) return loss.cause;
    }
    return std::nullopt;
  }

 private:
  struct Loss {
    Range range;
    Instruction cause;
  };
  static constexpr size_t kLossesKept = 256;

  RangeSet held_;
  std::deque<Loss> losses_;  // The latest first.
};

}  // namespace cpu_model
