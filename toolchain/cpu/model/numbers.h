// The device's element types and their arithmetic.
#pragma once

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

// Both short floats round to nearest, ties to even, and overflow to infinity.
struct Half {
  explicit Half(float value) {
    const uint32_t sign = BitCast<uint32_t>(value) >> 16 & 0x8000;
    const float magnitude = std::fabs(value);
    const uint32_t wide = BitCast<uint32_t>(magnitude);
    if (!(magnitude < 0x1p16f)) {
      bits = sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
    } else if (magnitude < 0x1p-14f) {
      // Next to 0.5, a float's last bit is worth as much as a subnormal half's.
      bits = sign | (BitCast<uint32_t>(magnitude + 0.5f) - BitCast<uint32_t>(0.5f));
    } else {
      bits = sign | (wide - kBiasGap + 0xfff + (wide >> 13 & 1)) >> 13;
    }
  }

  operator float() const {
    const uint32_t field = bits & 0x7fff;
    const float magnitude = field >= 0x7c00  ? BitCast<float>(field << 13 | 0x7f800000)
                            : field < 0x0400 ? field * 0x1p-24f
                                             : BitCast<float>((field << 13) + kBiasGap);
    return BitCast<float>(BitCast<uint32_t>(magnitude) | (bits & 0x8000u) << 16);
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
    case Type::kOther:
      break;
  }
  throw std::logic_error("the header lets no other type reach arithmetic");
}

inline uint64_t SizeOf(Type type) {
  return WithType(type, [](auto value) { return sizeof(value); });
}

// Memory may be unaligned. `bStep` is 1 for an array and 0 for a scalar.
void CombineArrays(Operation operation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t bStep, uint64_t count);

void ConvertArray(Type to, uint8_t* target, Type from, const uint8_t* source, Rounding rounding,
                  uint64_t count);

template <typename T>
T ElementAt(const uint8_t* array, uint64_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof(T), sizeof(T));
  return value;
}

template <typename T>
void SetElement(uint8_t* array, uint64_t index, T value) {
  std::memcpy(array + index * sizeof(T), &value, sizeof(T));
}

}  // namespace cpu_model
