// What the vector unit keeps from one instruction to the next.
#pragma once

#include <array>
#include <optional>

#include "isa/finding.h"

namespace cpu_model {

// A bit for each element of a repeat. As a counter, the first word is the number of elements in
// all, and decides how many repeats there are.
struct VectorMask {
  bool IsFull() const { return (bits[0] & bits[1]) == ~0ul; }

  uint64_t bits[2] = {~0ul, ~0ul};
  bool isCounter = false;
  // The kernel's own changes, which it must undo. Those of a vector call do not count.
  std::optional<Instruction> bitsSetting, counterSetting;
};

struct VectorRegisters {
  using Bytes = std::array<uint8_t, 16>;

  void CheckNoMaskIsLeft() const;

  VectorMask mask;
  bool saturates = false;  // Results in the 16-bit float types.
  std::optional<float> dequantizationScale;
  Bytes comparison{};
  Bytes sum{}, extreme{};  // Of the latest reductions: a value, then its index.
  std::array<uint16_t, 4> merged{};
};

}  // namespace cpu_model
