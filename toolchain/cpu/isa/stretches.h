// Which elements of its operands a vector instruction works on.
#pragma once

#include <algorithm>

#include "isa/memory.h"
#include "numbers/numbers.h"

namespace cpu_model {

constexpr uint64_t kRepeatBytes = 256;

// A place in the local buffer. Only `unit` must be on a 32-byte boundary.
struct Position {
  Position(Local unit, uint32_t skippedBytes = 0) : unit(unit), skippedBytes(skippedBytes) {}

  Local unit;
  uint32_t skippedBytes;
};

// For an operand that may start anywhere, such as the result of a reduction.
inline Position Unaligned(Local operand) {
  const uint32_t skipped = operand.offset % kUnitBytes;
  return {{operand.offset - skipped, operand.bytes + skipped}, skipped};
}

// Elements that are adjacent in every operand: all of a counted call, or some within one unit.
struct Stretch {
  // Where it is in an operand whose elements have that size.
  Position In(const Operand& operand, uint32_t size) const {
    const uint64_t unit = first * size / kUnitBytes;
    const uint64_t units = repeat * operand.repeatStride + unit * operand.blockStride;
    return {operand.tensor.Skip(units * kUnitBytes), uint32_t(first * size % kUnitBytes)};
  }

  uint32_t count;
  uint32_t repeat = 0;
  uint32_t first = 0;  // Within the repeat.
};

// `size` is that of the widest operand's elements.
template <typename Visitor>
void ForEachStretch(const Extent& extent, uint32_t size, Visitor visit) {
  if (!extent.isMasked) return visit(Stretch{extent.count});
  const VectorMask& mask = extent.mask;
  const uint32_t perUnit = kUnitBytes / size, counter = mask.bits[0];
  const bool countsEach = mask.isCounter && extent.counterIsPerRepeat;
  const uint64_t perRepeat = countsEach ? counter : kRepeatBytes / size;
  const uint64_t elements = mask.isCounter && !countsEach ? counter : extent.count * perRepeat;
  for (uint32_t repeat = 0; repeat * perRepeat < elements; ++repeat) {
    const uint64_t length = std::min(perRepeat, elements - repeat * perRepeat);
    const auto isOn = [&](uint32_t i) {
      return i < length && (mask.isCounter || mask.bits[i / 64] >> i % 64 & 1);
    };
    for (uint32_t first = 0, end = 1; first < length; first = end++) {
      if (!isOn(first)) continue;
      while (end % perUnit != 0 && isOn(end)) ++end;
      visit(Stretch{end - first, repeat, first});
    }
  }
}

}  // namespace cpu_model
