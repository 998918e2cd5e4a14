// Which elements of its operands a vector instruction works on.
#pragma once

#include "model/memory.h"
#include "numbers/numbers.h"

namespace cpu_model {

constexpr uint64_t kRepeatBytes = 256;

// Elements that are adjacent in every operand: all of a counted call, or some within one unit.
struct Stretch {
  // Where it is in the operand, but for `skippedBytes`.
  Local UnitOf(const Operand& operand) const {
    const uint64_t units = repeat * operand.repeatStride + unit * operand.blockStride;
    return operand.tensor.Skip(units * kUnitBytes);
  }

  uint32_t count;
  uint32_t repeat = 0;
  uint32_t unit = 0;
  uint32_t skippedBytes = 0;
};

template <typename Visitor>
void ForEachStretch(const Extent& extent, Type type, Visitor visit) {
  if (!extent.isMasked) return visit(Stretch{extent.count});
  const uint32_t size = SizeOf(type), perUnit = kUnitBytes / size;
  const auto isOn = [&](uint32_t element) { return extent.mask[element / 64] >> element % 64 & 1; };
  for (uint32_t repeat = 0; repeat < extent.count; ++repeat) {
    for (uint32_t first = 0, end = 1; first < kRepeatBytes / size; first = end++) {
      if (!isOn(first)) continue;
      while (end % perUnit != 0 && isOn(end)) ++end;
      visit(Stretch{end - first, repeat, first / perUnit, first % perUnit * size});
    }
  }
}

}  // namespace cpu_model
