// Printing, assertions and the clock. The first-generation 910 has none of them.
#pragma once

#include "ascendc/availability.h"

#if __CCE_AICORE__ != 100

namespace cpu_model {

template <typename T>
auto Printable(T value) {
  if constexpr (kIsOneOf<T, half, bfloat16_t>) {
    return double{value};
  } else {
    return value;
  }
}

}  // namespace cpu_model

namespace AscendC {

template <typename... Values>
void printf(const char* format, Values... values) {
  cpu_model::Print(format, cpu_model::Printable(values)...);
}

template <typename... Values>
void PRINTF(const char* format, Values... values) {
  AscendC::printf(format, values...);
}

inline void Trap(cpu_model::Site site = cpu_model::Site::Here()) { cpu_model::Trap(site); }

#if __CCE_AICORE__ >= 220
inline int64_t GetSystemCycle() { return cpu_model::Cycle(); }
#endif

}  // namespace AscendC

using AscendC::printf;

#define ascendc_assert(holds, ...) \
  ((holds) ? void()                \
           : cpu_model::Refuse("trap", "the assertion failed: " #holds, cpu_model::Site::Here()))

#ifndef assert
#define assert ascendc_assert
#endif

#endif
