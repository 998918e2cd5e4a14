// The device's element types and their arithmetic.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "cpu_model/short_float.h"
#include "cpu_model/vector_instructions.h"

namespace cpu_model {

template <typename To, typename From>
To BitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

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
