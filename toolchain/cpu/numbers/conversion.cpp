// Casts, in every rounding mode.
#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "numbers/short_floats.h"

namespace cpu_model {
namespace {

// A stretch of an array, copied out. Loops of a fixed length over private memory vectorise.
constexpr uint64_t kBatchSize = 128;
template <typename T>
using Batch = std::array<T, kBatchSize>;

template <typename T>
Batch<T> ReadBatch(const uint8_t* array, uint64_t first, uint64_t count) {
  Batch<T> batch{};
  std::memcpy(batch.data(), array + first * sizeof(T),
              std::min(kBatchSize, count - first) * sizeof(T));
  return batch;
}

template <typename T>
void WriteBatch(uint8_t* array, uint64_t first, uint64_t count, const Batch<T>& batch) {
  std::memcpy(array + first * sizeof(T), batch.data(),
              std::min(kBatchSize, count - first) * sizeof(T));
}

template <typename To, typename From, typename Function>
Batch<To> Map(const Batch<From>& batch, Function function) {
  Batch<To> mapped;
  for (uint64_t i = 0; i < kBatchSize; ++i) mapped[i] = function(batch[i]);
  return mapped;
}

Batch<double> RoundToWhole(const Batch<double>& values, Rounding rounding) {
  switch (rounding) {
    case Rounding::kFloor:
      return Map<double>(values, [](double value) { return std::floor(value); });
    case Rounding::kCeiling:
      return Map<double>(values, [](double value) { return std::ceil(value); });
    case Rounding::kNearestAway:
      return Map<double>(values, [](double value) { return std::round(value); });
    case Rounding::kTruncate:
      return Map<double>(values, [](double value) { return std::trunc(value); });
    default:
      return Map<double>(values, [](double value) { return std::rint(value); });
  }
}

// NaN becomes zero. The only cast to int64 is from int32, so its inexact limits are never met.
template <typename To>
To Saturate(double whole) {
  using Limits = std::numeric_limits<To>;
  const double number = std::isnan(whole) ? 0 : whole;
  return static_cast<To>(std::clamp(number, double(Limits::min()), double(Limits::max())));
}

// Floats keep their sign apart, so the next bit pattern is the next value away from zero.
template <typename To>
To RoundDirected(double value, Rounding rounding) {
  using Bits = std::conditional_t<sizeof(To) == 2, uint16_t, uint32_t>;
  const auto nearest = To(static_cast<float>(value));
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

template <typename To>
Batch<To> Narrow(const Batch<double>& values, Rounding rounding) {
  if constexpr (std::is_integral_v<To>) {
    return Map<To>(RoundToWhole(values, rounding), [](double x) { return Saturate<To>(x); });
  } else if constexpr (std::is_same_v<To, double>) {
    return values;
  } else if (rounding == Rounding::kNone || rounding == Rounding::kNearestEven) {
    return Map<To>(values, [](float value) { return To(value); });
  } else {
    return Map<To>(values, [=](double value) { return RoundDirected<To>(value, rounding); });
  }
}

}  // namespace

// By way of double, which holds every source exactly but for an int64 that saturates anyway.
void ConvertArray(Type to, uint8_t* target, Type from, const uint8_t* source, Rounding rounding,
                  uint64_t count) {
  if (IsShortFloat(from) && to == Type::kFloat)
    return WidenShortFloats(from, target, source, count);
  const bool toNearest = rounding == Rounding::kNone || rounding == Rounding::kNearestEven;
  if (from == Type::kFloat && IsShortFloat(to) && toNearest) {
    return NarrowToShortFloats(to, target, source, count);
  }
  for (uint64_t first = 0; first < count; first += kBatchSize) {
    const Batch<double> exact = WithType(from, [&](auto example) {
      using From = decltype(example);
      return Map<double>(ReadBatch<From>(source, first, count), [](From value) { return value; });
    });
    WithType(to, [&](auto example) {
      WriteBatch(target, first, count, Narrow<decltype(example)>(exact, rounding));
    });
  }
}

}  // namespace cpu_model
