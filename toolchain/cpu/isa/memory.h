// Ranges of memory, and which of them a launch may touch.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu_model/instructions.h"

namespace cpu_model {

constexpr uint64_t kUnitBytes = 32;

constexpr uint64_t RoundUp(uint64_t value, uint64_t to) { return (value + to - 1) / to * to; }

enum class Access : bool { kRead, kWrite };

struct Range {
  uint64_t begin;
  uint64_t end;

  static Range At(const void* begin, uint64_t bytes) {
    const auto address = reinterpret_cast<uint64_t>(begin);
    return {address, address + bytes};
  }

  bool operator==(Range other) const { return begin == other.begin && end == other.end; }
  uint64_t Bytes() const { return end - begin; }
  uint8_t* Data() const { return reinterpret_cast<uint8_t*>(begin); }
  bool Overlaps(Range other) const { return begin < other.end && other.begin < end; }
  bool Contains(Range other) const { return begin <= other.begin && other.end <= end; }
  // The part that both have. They must overlap.
  Range Within(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
};

// The shortest range that holds both. The first may be empty.
inline Range Hull(Range a, Range b) {
  return a.Bytes() == 0 ? b : Range{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

// Global memory that the host has handed to a launch.
struct Grant {
  Range range;
  Access access;
  const char* name;
  uint32_t owner;
  bool isConstant = false;   // Arguments and address tables, which nothing writes during a run.
  bool isRegisters = false;  // Of a network card. Accesses never race, and reads order as flags do.
};

}  // namespace cpu_model
