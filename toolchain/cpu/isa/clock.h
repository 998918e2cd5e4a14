// How far the four pipes of one core have got.
#pragma once

#include <algorithm>
#include <array>

#include "cpu_model/instructions.h"

namespace cpu_model {

constexpr size_t kPipes = 4;
constexpr size_t Index(Pipe pipe) { return static_cast<size_t>(pipe); }

inline const char* NameOf(Pipe pipe) {
  constexpr const char* kNames[kPipes] = {"S", "V", "MTE2", "MTE3"};
  return kNames[Index(pipe)];
}

// For each pipe, how many of its instructions are known to be complete.
using Clock = std::array<uint32_t, kPipes>;

inline void Join(Clock& clock, const Clock& other) {
  for (size_t i = 0; i < kPipes; ++i) clock[i] = std::max(clock[i], other[i]);
}

}  // namespace cpu_model
