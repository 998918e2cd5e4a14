// Casts, in every rounding mode.
#include <algorithm>
#include <limits>
#include <type_traits>

#include "model/numbers.h"

namespace cpu_model {
namespace {

double RoundToWhole(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kFloor:
      return std::floor(value);
    case Rounding::kCeiling:
      return std::ceil(value);
    case Rounding::kNearestAway:
      return std::round(value);
    case Rounding::kTruncate:
      return std::trunc(value);
    default:
      return std::rint(value);
  }
}

// Saturates, and makes NaN zero.
template <typename To>
To ToInteger(double value, Rounding rounding) {
  using Limits = std::numeric_limits<To>;
  const double whole = RoundToWhole(value, rounding);
  if (std::isnan(whole)) return 0;
  if (whole >= static_cast<double>(Limits::max())) return Limits::max();
  return whole <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<To>(whole);
}

// Floats keep their sign apart, so the next bit pattern is the next value away from zero.
template <typename To>
To ToFloat(double value, Rounding rounding) {
  using Bits = std::conditional_t<sizeof(To) == 2, uint16_t, uint32_t>;
  const auto nearest = To(static_cast<float>(value));
  if (rounding == Rounding::kNone || rounding == Rounding::kNearestEven) return nearest;
  if (nearest == value || std::isnan(value)) return nearest;

  const auto sizeOf = [](Bits bits) { return std::fabs(double{BitCast<To>(bits)}); };
  const Bits near = BitCast<Bits>(nearest);
  const Bits inner = sizeOf(near) > std::fabs(value) ? near - 1 : near;
  const Bits outer = inner + 1;
  switch (rounding) {
    case Rounding::kFloor:
      return BitCast<To>(value < 0 ? outer : inner);
    case Rounding::kCeiling:
      return BitCast<To>(value < 0 ? inner : outer);
    case Rounding::kOdd:
      return BitCast<To, Bits>(inner | 1);
    case Rounding::kNearestAway:
      return BitCast<To>(2 * std::fabs(value) == sizeOf(inner) + sizeOf(outer) ? outer : near);
    default:
      return BitCast<To>(inner);
  }
}

}  // namespace

// By way of double, which holds every source exactly but for an int64 that saturates anyway.
void ConvertArray(Type to, uint8_t* target, Type from, const uint8_t* source, Rounding rounding,
                  uint64_t count) {
  constexpr uint64_t kBatch = 512;
  double exact[kBatch];
  for (uint64_t first = 0; first < count; first += kBatch) {
    const uint64_t batch = std::min(kBatch, count - first);
    WithType(from, [&](auto example) {
      for (uint64_t i = 0; i < batch; ++i) exact[i] = ElementAt<decltype(example)>(source, first + i);
    });
    WithType(to, [&](auto example) {
      using To = decltype(example);
      for (uint64_t i = 0; i < batch; ++i) {
        if constexpr (std::is_integral_v<To>) {
          SetElement(target, first + i, ToInteger<To>(exact[i], rounding));
        } else {
          SetElement(target, first + i, ToFloat<To>(exact[i], rounding));
        }
      }
    });
  }
}

uint16_t NarrowFloat(Type type, float value) {
  return type == Type::kHalf ? Half(value).bits : Bfloat16(value).bits;
}

float WidenToFloat(Type type, uint16_t bits) {
  return type == Type::kHalf ? float{BitCast<Half>(bits)} : float{BitCast<Bfloat16>(bits)};
}

}  // namespace cpu_model
