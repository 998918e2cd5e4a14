// A set of addresses, kept as few ranges.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/memory.h"

namespace cpu_model {

class RangeSet {
 public:
  void Add(Range range) {
    if (range.Bytes() == 0 || Contains(range)) return;
    const auto isAbsorbed = [&](Range other) {
      if (other.end < range.begin || range.end < other.begin) return false;
      range = {std::min(range.begin, other.begin), std::max(range.end, other.end)};
      return true;
    };
    ranges_.erase(std::remove_if(ranges_.begin(), ranges_.end(), isAbsorbed), ranges_.end());
    ranges_.push_back(range);
  }

  void Remove(Range range) {
    if (!Overlaps(range)) return;
    std::vector<Range> rest = Within({0, range.begin});
    for (const Range after : Within({range.end, UINT64_MAX})) rest.push_back(after);
    ranges_ = std::move(rest);
  }

  bool Contains(Range range) const {
    return std::any_of(ranges_.begin(), ranges_.end(), [&](Range r) { return r.Contains(range); });
  }

  bool Overlaps(Range range) const {
    return range.Bytes() != 0 &&
           std::any_of(ranges_.begin(), ranges_.end(), [&](Range r) { return r.Overlaps(range); });
  }

  std::vector<Range> Within(Range range) const {
    std::vector<Range> parts;
    for (const Range own : ranges_) {
      if (!own.Overlaps(range)) continue;
      parts.push_back({std::max(own.begin, range.begin), std::min(own.end, range.end)});
    }
    return parts;
  }

 private:
  std::vector<Range> ranges_;  // Neither overlapping nor adjacent.
};

}  // namespace cpu_model
