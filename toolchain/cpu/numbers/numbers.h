// The device's element types and their arithmetic.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "cpu_model/vector_instructions.h"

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
  static uint16_t Narrow(float value) {
    const float magnitude = std::fabs(value);
    const uint32_t wide = BitCast<uint32_t>(magnitude);
    const uint32_t normal = (wide - kBiasGap + 0xfff + (wide >> 13 & 1)) >> 13;
    // Next to 0.5, a float's last bit is worth as much as a subnormal half's.
    const uint32_t subnormal = BitCast<uint32_t>(magnitude + 0.5f) - BitCast<uint32_t>(0.5f);
    const uint32_t beyond = std::isnan(value) ? 0x7e00 : 0x7c00;
    const uint32_t field = magnitude < 0x1p-14f ? subnormal : magnitude < 0x1p16f ? normal : beyond;
    return field | (BitCast<uint32_t>(value) >> 16 & 0x8000);
  }

  static float Widen(uint16_t bits) {
    const int32_t field = bits & 0x7fff;
    const uint32_t normal = (field << 13) + kBiasGap;
    const uint32_t subnormal = BitCast<uint32_t>(field * 0x1p-24f);
    const uint32_t beyond = field << 13 | 0x7f800000;
    const uint32_t wide = field < 0x0400 ? subnormal : field < 0x7c00 ? normal : beyond;
    return BitCast<float>(wide | (bits & 0x8000u) << 16);
  }

  Half() = default;
  explicit Half(float value) : bits(Narrow(value)) {}
  operator float() const { return Widen(bits); }

  static constexpr uint32_t kBiasGap = (127 - 15) << 23;
  uint16_t bits;
};

struct Bfloat16 {
  static uint16_t Narrow(float value) {
    const uint32_t wide = BitCast<uint32_t>(value);
    return std::isnan(value) ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }

  static float Widen(uint16_t bits) { return BitCast<float>(uint32_t{bits} << 16); }

  Bfloat16() = default;
  explicit Bfloat16(float value) : bits(Narrow(value)) {}
  operator float() const { return Widen(bits); }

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
    case Type::kInt4:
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
// `b` is null for a function of one operand. `firstIndex` is that of the arrays' first element.
void EvaluateArrays(Function function, Type type, uint8_t* target, const uint8_t* a,
                    const uint8_t* b, uint64_t count, uint64_t firstIndex = 0);
constexpr bool ReadsTarget(Function function) { return function >= Function::kMulAddTarget; }
// In a 16-bit float type, infinity becomes the largest finite value and NaN becomes 0.
void SaturateArray(Type type, uint8_t* array, uint64_t count);
// From a float type to itself, it rounds to a whole number.
void ConvertArray(Type to, uint8_t* target, Type from, const uint8_t* source, Rounding rounding,
                  uint64_t count);
// From int32_t to half.
void DequantizeArray(uint8_t* target, const uint8_t* source, float scale, uint64_t count);
// Between int8_t and pairs of 4-bit integers, the first in the low bits. Packing saturates.
std::vector<uint8_t> UnpackInt4(const uint8_t* pairs, uint64_t count);
void PackInt4(uint8_t* pairs, const std::vector<uint8_t>& values);
// One bit for each element, lowest first.
void CompareArrays(Relation relation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t count);
void FillArray(Type type, uint8_t* target, const void* value, uint64_t count);

}  // namespace cpu_model
