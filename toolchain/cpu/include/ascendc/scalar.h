// Arithmetic on the scalar unit.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/traits.h"

// The device's compiler provides these four everywhere. As templates, they give way to the standard
// library's in host code.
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

template <typename T, typename = AscendC::Std::enable_if_t<!__is_class(T)>>
constexpr T abs(T value) {
  return value <= 0 ? T(0) - value : value;
}

template <typename T, typename = AscendC::Std::enable_if_t<__is_same(T, float)>>
T sqrt(T value) {
  return __builtin_sqrtf(value);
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

template <typename T>
struct NumericLimits {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceC310, T>,
                "this architecture has no NumericLimits");

  static constexpr T Max() {
    return OfBits(kIsFloat ? kInfinity - 1 : ~0u >> (32 - kBits + kIsSigned));
  }
  static constexpr T Lowest() { return kIsFloat ? T(-Max()) : OfBits(kIsSigned ? kSign : 0); }
  static constexpr T Min() { return kIsFloat ? OfBits(1u << kDigits) : Lowest(); }
  static constexpr T DeNormMin() { return OfBits(1); }
  static constexpr T Infinity() { return OfBits(kInfinity); }
  static constexpr T NegativeInfinity() { return OfBits(kSign | kInfinity); }
  static constexpr T QuietNaN() { return OfBits(kInfinity | 1u << (kDigits - 1)); }

 private:
  static constexpr bool kIsFloat = !Std::is_integral_v<T>,
                        kIsSigned = !Std::is_one_of_v<T, uint8_t, uint16_t, uint32_t>;
  static constexpr int kBits = 8 * sizeof(T), kDigits = kBits == 32          ? 23
                                                        : __is_same(T, half) ? 10
                                                                             : 7;
  static constexpr uint32_t kSign = 1u << (kBits - 1), kInfinity = kSign - (1u << kDigits);

  static constexpr T OfBits(uint32_t bits) {
    using Bits = Std::conditional_t<kBits == 32, uint32_t,
                                    Std::conditional_t<kBits == 16, uint16_t, uint8_t>>;
    return __builtin_bit_cast(T, Bits(bits));
  }
};

template <int kBit>
constexpr int64_t GetBitCount(uint64_t bits) {
  return __builtin_popcountl(kBit ? bits : ~bits);
}

// The lowest place that has this bit, or -1.
template <int kBit>
constexpr int64_t GetSFFValue(uint64_t bits) {
  return __builtin_ffsl(kBit ? bits : ~bits) - 1;
}

constexpr int64_t CountLeadingZero(uint64_t bits) { return bits ? __builtin_clzl(bits) : 64; }

constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbl(value);
}

// The older names.
template <int kBit>
constexpr int64_t ScalarGetCountOfValue(uint64_t bits) {
  return GetBitCount<kBit>(bits);
}

template <int kBit>
constexpr int64_t ScalarGetSFFValue(uint64_t bits) {
  return GetSFFValue<kBit>(bits);
}

constexpr int64_t ScalarCountLeadingZero(uint64_t bits) { return CountLeadingZero(bits); }

}  // namespace AscendC
