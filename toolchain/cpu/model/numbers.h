// The device's element types and their arithmetic.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "cpu_model/instructions.h"

namespace cpu_model {

template <typename To, typename From>
To BitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

// Both short floats round to nearest, ties to even, and overflow to infinity. They pick among
// values already worked out, so that loops over them have no branches.
struct Half {
  explicit Half(float value) {
    const float magnitude = std::fabs(value);
    const uint32_t wide = BitCast<uint32_t>(magnitude);
    const uint32_t normal = (wide - kBiasGap + 0xfff + (wide >> 13 & 1)) >> 13;
    // Next to 0.5, a float's last bit is worth as much as a subnormal half's.
    const uint32_t subnormal = BitCast<uint32_t>(magnitude + 0.5f) - BitCast<uint32_t>(0.5f);
    const uint32_t beyond = std::isnan(value) ? 0x7e00 : 0x7c00;
    const uint32_t field = magnitude < 0x1p-14f ? subnormal : magnitude < 0x1p16f ? normal : beyond;
    bits = field | (BitCast<uint32_t>(value) >> 16 & 0x8000);
  }

  operator float() const {
    const int32_t field = bits & 0x7fff;
    const uint32_t normal = (field << 13) + kBiasGap;
    const uint32_t subnormal = BitCast<uint32_t>(field * 0x1p-24f);
    const uint32_t beyond = field << 13 | 0x7f800000;
    const uint32_t wide = field < 0x0400 ? subnormal : field < 0x7c00 ? normal : beyond;
    return BitCast<float>(wide | (bits & 0x8000u) << 16);
  }

  Half() = default;
  static constexpr uint32_t kBiasGap = (127 - 15) << 23;
  uint16_t bits;
};

struct Bfloat16 {
  explicit Bfloat16(float value) {
    const uint32_t wide = BitCast<uint32_t>(value);
    bits = std::isnan(value) ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }

  operator float() const { return BitCast<float>(uint32_t{bits} << 16); }

  Bfloat16() = default;
  uint16_t bits;
};

// Calls `visit` with a value of the type.
template <typename Visitor>
auto WithType(Type type, Visitor visit) {
  switch (type) {
    case Type::kInt8:
      return visit(int8_t{});
    case Type::kUint8:
      return visit(uint8_t{});
    case Type::kInt16:
      return visit(int16_t{});
    case Type::kUint16:
      return visit(uint16_t{});
    case Type::kInt32:
      return visit(int32_t{});
    case Type::kUint32:
      return visit(uint32_t{});
    case Type::kInt64:
      return visit(int64_t{});
    case Type::kUint64:
      return visit(uint64_t{});
    case Type::kHalf:
      return visit(Half{});
    case Type::kBfloat16:
      return visit(Bfloat16{});
    case Type::kFloat:
      return visit(float{});
    case Type::kDouble:
      return visit(double{});
    case Type::kOther:
      break;
  }
  throw std::logic_error("the header lets no other type reach arithmetic");
}

inline uint64_t SizeOf(Type type) {
  return WithType(type, [](auto value) { return sizeof(value); });
}

// Arrays may be unaligned, and a target may be one of the sources.
void CombineArrays(Operation operation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t count);
void ConvertArray(Type to, uint8_t* target, Type from, const uint8_t* source, Rounding rounding,
                  uint64_t count);
// One bit for each element, lowest first.
void CompareArrays(Relation relation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t count);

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

}  // namespace cpu_model
