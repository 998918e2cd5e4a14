// Arithmetic on the scalar unit.
#pragma once

#include "ascendc/traits.h"

// The device's compiler provides these two everywhere.
template <typename A, typename B>
constexpr auto min(A a, B b) {
  using Common = AscendC::Std::remove_reference_t<decltype(true ? a : b)>;
  return Common(b) < Common(a) ? Common(b) : Common(a);
}

template <typename A, typename B>
constexpr auto max(A a, B b) {
  using Common = AscendC::Std::remove_reference_t<decltype(true ? a : b)>;
  return Common(a) < Common(b) ? Common(b) : Common(a);
}

namespace AscendC {

namespace Std {

using ::max;
using ::min;

template <typename T>
constexpr T abs(T value) {
  return value <= T(0) ? T(T(0) - value) : value;
}

template <typename T>
T sqrt(T value) {
  return T(__builtin_sqrt(value));
}

}  // namespace Std

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

#if __CCE_AICORE__ >= 220
inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }
#endif

}  // namespace AscendC
