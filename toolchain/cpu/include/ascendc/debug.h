// Printing, assertions and the clock. The first-generation 910 has only `ASSERT` and its like.
#pragma once

#include "ascendc/availability.h"

#define CPU_MODEL_ASSERT(holds) \
  ((holds) ? void()             \
           : cpu_model::Refuse("trap", "the assertion failed: " #holds, cpu_model::Site::Here()))

// The device leaves these two out, and the vendor's CPU debug mode checks them.
#ifndef ASSERT
#define ASSERT CPU_MODEL_ASSERT
#endif
#define ASCENDC_ASSERT(holds, ...) CPU_MODEL_ASSERT(holds)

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

#define ascendc_assert(holds, ...) CPU_MODEL_ASSERT(holds)

#ifndef assert
#define assert ascendc_assert
#endif

#endif
