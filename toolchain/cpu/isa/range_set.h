// A set of addresses, kept as few ranges.
#pragma once

#include <variant>
#include <vector>

#include "isa/range_map.h"

namespace cpu_model {

class RangeSet {
 public:
  void Add(Range range) {
    if (!Contains(range)) ranges_.Assign(range, {});
  }
  void Remove(Range range) { ranges_.Erase(range); }
  void Clear() { ranges_.Clear(); }

  bool IsEmpty() const { return ranges_.IsEmpty(); }
  bool Contains(Range range) const {
    return range.Bytes() == 0 || ranges_.FirstIn(range).Contains(range);
  }
  bool Overlaps(Range range) const { return ranges_.FirstIn(range).Bytes() > 0; }

  // The parts of the range that are in the set, in order.
  std::vector<Range> Within(Range range) const {
    std::vector<Range> parts;
    ranges_.ForEach(range, [&](Range own, std::monostate) { parts.push_back(own.Within(range)); });
    return parts;
  }

 private:
  RangeMap<std::monostate> ranges_;
};

}  // namespace cpu_model
