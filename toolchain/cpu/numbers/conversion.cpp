// Casts, in every rounding mode.
#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "numbers/short_floats.h"
#include "numbers/simd.h"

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

// NaN becomes zero. The largest int64 rounds up as a double, so it is not converted back.
template <typename To>
To Saturate(double whole) {
  using Limits = std::numeric_limits<To>;
  const double number = std::isnan(whole) ? 0 : std::max(whole, double(Limits::min()));
  return number >= double(Limits::max()) ? Limits::max() : static_cast<To>(number);
}

template <typename To, typename Wide>
To RoundDirected(Wide value, Rounding rounding);

// A short float is reached through float. Rounding to odd first makes the second rounding exact.
template <typename To, typename Wide>
To Nearest(Wide value) {
  if constexpr (sizeof(To) == 2) {
    const auto single = static_cast<float>(value);
    return To(single == value ? single : RoundDirected<float>(value, Rounding::kOdd));
  } else {
    return static_cast<To>(value);
  }
}

// Floats keep their sign apart, so the next bit pattern is the next value away from zero.
template <typename To, typename Wide>
To RoundDirected(Wide value, Rounding rounding) {
  using Bits = std::conditional_t<sizeof(To) == 2, uint16_t,
                                  std::conditional_t<sizeof(To) == 4, uint32_t, uint64_t>>;
  const To nearest = Nearest<To>(value);
  if (nearest == value || std::isnan(value)) return nearest;

  const auto sizeOf = [](Bits bits) { return std::fabs(Wide(BitCast<To>(bits))); };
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
    case Rounding::kTruncate:
      return BitCast<To>(inner);
    default:
      return nearest;
  }
}

template <typename To>
Batch<To> Narrow(const Batch<double>& values, Rounding rounding) {
  if constexpr (std::is_integral_v<To>) {
    return Map<To>(RoundToWhole(values, rounding), [](double x) { return Saturate<To>(x); });
  } else if constexpr (std::is_same_v<To, double>) {
    return values;
  } else if (rounding == Rounding::kNone || rounding == Rounding::kNearestEven) {
    return Map<To>(values, [](double value) { return Nearest<To>(value); });
  } else {
    return Map<To>(values, [=](double value) { return RoundDirected<To>(value, rounding); });
  }
}

// A double cannot hold every int64, but a long double can.
template <typename To>
void ConvertFromInt64(uint8_t* target, const uint8_t* source, Rounding rounding, uint64_t count) {
  for (uint64_t i = 0; i < count; ++i) {
    const long double value = ElementAt<int64_t>(source, i);
    SetElement(target, i, RoundDirected<To>(value, rounding));
  }
}

}  // namespace

// By way of double, which holds every other source exactly.
void ConvertArray(Type to, uint8_t* target, Type from, const uint8_t* source, Rounding rounding,
                  uint64_t count) {
  if (IsShortFloat(from) && to == Type::kFloat)
    return WidenShortFloats(from, target, source, count);
  const bool toNearest = rounding == Rounding::kNone || rounding == Rounding::kNearestEven;
  if (from == Type::kFloat && IsShortFloat(to) && toNearest) {
    return NarrowToShortFloats(to, target, source, count);
  }
  if (from == Type::kInt64 && to == Type::kFloat) {
    return ConvertFromInt64<float>(target, source, rounding, count);
  }
  if (from == Type::kInt64 && to == Type::kDouble) {
    return ConvertFromInt64<double>(target, source, rounding, count);
  }
  for (uint64_t first = 0; first < count; first += kBatchSize) {
    Batch<double> exact = WithType(from, [&](auto example) {
      using From = decltype(example);
      return Map<double>(ReadBatch<From>(source, first, count), [](From value) { return value; });
    });
    if (to == from) exact = RoundToWhole(exact, rounding);
    WithType(to, [&](auto example) {
      WriteBatch(target, first, count, Narrow<decltype(example)>(exact, rounding));
    });
  }
}

void DequantizeArray(uint8_t* target, const uint8_t* source, float scale, uint64_t count) {
  for (uint64_t i = 0; i < count; ++i) {
    SetElement(target, i, Nearest<Half>(double{scale} * ElementAt<int32_t>(source, i)));
  }
}

std::vector<uint8_t> UnpackInt4(const uint8_t* pairs, uint64_t count) {
  std::vector<uint8_t> values(count);
  for (uint64_t i = 0; i < count; ++i) values[i] = ((pairs[i / 2] >> i % 2 * 4 & 0xf) ^ 8) - 8;
  return values;
}

void PackInt4(uint8_t* pairs, const std::vector<uint8_t>& values) {
  const auto nibble = [&](uint64_t i) { return std::clamp<int8_t>(values[i], -8, 7) & 0xf; };
  for (uint64_t i = 0; i < values.size(); i += 2) pairs[i / 2] = nibble(i) | nibble(i + 1) << 4;
}

}  // namespace cpu_model
