// float16 and bfloat16, for kernels and for the model's library alike.
#pragma once

#include "cpu_model/instructions.h"

namespace cpu_model {

// It rounds to nearest, ties to even, and overflows to infinity. The conversions pick among values
// already worked out, so that loops over them have no branches.
template <Type kType>
struct ShortFloat {
  static constexpr uint16_t Narrow(float value) {
    const uint32_t all = BitsOf(value), wide = all & 0x7fffffff;
    const bool isNan = wide > 0x7f800000;
    if (kType == Type::kBfloat16) {
      return isNan ? all >> 16 | 0x40 : (all + 0x7fff + (all >> 16 & 1)) >> 16;
    }
    const bool isSubnormal = wide < BitsOf(0x1p-14f);
    const uint32_t normal = (wide - kBiasGap + 0xfff + (wide >> 13 & 1)) >> 13;
    // Next to 0.5, a float's last bit is worth as much as a subnormal half's.
    const uint32_t subnormal = BitsOf(FloatOf(isSubnormal ? wide : 0) + 0.5f) - BitsOf(0.5f);
    const uint32_t beyond = isNan ? 0x7e00 : 0x7c00;
    const uint32_t field = isSubnormal ? subnormal : wide < BitsOf(0x1p16f) ? normal : beyond;
    return field | (all >> 16 & 0x8000);
  }

  static constexpr float Widen(uint16_t bits) {
    if (kType == Type::kBfloat16) return FloatOf(uint32_t{bits} << 16);
    const int32_t field = bits & 0x7fff;
    const uint32_t normal = (field << 13) + kBiasGap;
    const uint32_t subnormal = BitsOf(field * 0x1p-24f);
    const uint32_t beyond = field << 13 | 0x7f800000;
    const uint32_t wide = field < 0x0400 ? subnormal : field < 0x7c00 ? normal : beyond;
    return FloatOf(wide | (bits & 0x8000u) << 16);
  }

  ShortFloat() = default;
  constexpr ShortFloat(float value) : bits(Narrow(value)) {}
  constexpr operator float() const { return Widen(bits); }

  constexpr ShortFloat operator-() const { return -Widen(bits); }
  constexpr ShortFloat& operator+=(float other) { return *this = *this + other; }
  constexpr ShortFloat& operator-=(float other) { return *this = *this - other; }
  constexpr ShortFloat& operator*=(float other) { return *this = *this * other; }
  constexpr ShortFloat& operator/=(float other) { return *this = *this / other; }

  uint16_t bits;

 private:
  static constexpr uint32_t BitsOf(float value) { return __builtin_bit_cast(uint32_t, value); }
  static constexpr float FloatOf(uint32_t bits) { return __builtin_bit_cast(float, bits); }

  static constexpr uint32_t kBiasGap = (127 - 15) << 23;
};

using Half = ShortFloat<Type::kHalf>;
using Bfloat16 = ShortFloat<Type::kBfloat16>;

}  // namespace cpu_model
