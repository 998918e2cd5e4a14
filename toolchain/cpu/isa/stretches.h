// Which elements of its operands a vector instruction works on.
#pragma once

#include <algorithm>

#include "isa/core.h"
#include "numbers/numbers.h"

namespace cpu_model {

constexpr uint32_t kRepeatBytes = 256;

// A place in the local buffer. Only `unit` must be on a 32-byte boundary.
struct Position {
  Position(Local unit, uint64_t skippedBytes = 0)
      : unit(unit.Skip(skippedBytes / kUnitBytes * kUnitBytes)),
        skippedBytes(skippedBytes % kUnitBytes) {}

  Local unit;
  uint32_t skippedBytes;
};

// For an operand that may start at any multiple of `alignment`, such as the result of a reduction.
inline Position Anywhere(Local operand, uint32_t alignment, uint64_t skippedBytes = 0) {
  if (operand.offset % alignment != 0) {
    Report("misaligned",
           "this operand must start on a " + std::to_string(alignment) + "-byte boundary");
  }
  const uint32_t before = operand.offset % kUnitBytes;
  return {{operand.offset - before, operand.bytes + before}, before + skippedBytes};
}

// Elements that are adjacent in every operand: all of a counted call, or some within one unit.
struct Stretch {
  // Where it is in an operand whose elements have that size.
  Position In(const Operand& operand, uint32_t size) const {
    const uint64_t unit = first * size / kUnitBytes;
    const uint64_t units = repeat * operand.repeatStride + unit * operand.blockStride;
    return {operand.tensor, units * kUnitBytes + first * size % kUnitBytes};
  }

  uint32_t count;
  uint32_t repeat = 0;
  uint32_t first = 0;  // Within the repeat.
  uint32_t index = 0;  // Among the elements of all repeats, whether the mask picks them or not.
};

// An extent, once the mask register has had its say.
struct Lanes {
  // Checks the extent and updates the register. `size` is that of the widest operand's elements.
  static Lanes Of(const Call& call, const Extent& extent, uint32_t size,
                  bool allowsEmptyMask = false);

  static Lanes WholeRepeats(uint32_t repeats, uint32_t size) {
    return {uint64_t{repeats} * kRepeatBytes / size, size, kRepeatBytes / size};
  }

  // For the instructions that take a counter as the length of each repeat.
  static Lanes RepeatsOfLength(uint32_t repeats, uint32_t length, uint32_t size) {
    return {uint64_t{repeats} * length, size, length, true};
  }

  bool IsRepeated() const { return perRepeat != 0; }

  template <typename Visitor>
  void ForEachStretch(Visitor visit) const {
    if (!IsRepeated()) return count > 0 ? visit(Stretch{uint32_t(count)}) : void();
    const uint32_t perUnit = kUnitBytes / size;
    for (uint32_t repeat = 0; uint64_t{repeat} * perRepeat < count; ++repeat) {
      const uint32_t start = repeat * perRepeat;
      const uint64_t length = std::min<uint64_t>(perRepeat, count - start);
      const auto isOn = [&](uint32_t i) {
        return i < length && (isCounted || bits[i / 64 % 2] >> i % 64 & 1);
      };
      for (uint32_t first = 0, end = 1; first < length; first = end++) {
        if (!isOn(first)) continue;
        while (end % perUnit != 0 && isOn(end)) ++end;
        visit(Stretch{end - first, repeat, first, start + first});
      }
    }
  }

  uint64_t count;  // Those that the mask leaves out included.
  uint32_t size;
  uint32_t perRepeat = 0;  // Zero for a call by count.
  bool isCounted = false;
  uint64_t bits[2] = {~0ul, ~0ul};
};

}  // namespace cpu_model
