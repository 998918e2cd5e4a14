// The element-wise functions beyond arithmetic. They are rare, so they go one element at a time.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "numbers/numbers.h"

namespace cpu_model {
namespace {

// Double has digits enough that rounding its result again gives the nearest float.
double OfReals(Function function, double x, double y, uint64_t index) {
  switch (function) {
    case Function::kAddIndex:
      return x + index;
    case Function::kAbs:
      return std::fabs(x);
    case Function::kRelu:
      return x <= 0 ? 0 : x;
    case Function::kLeakyRelu:
      return x < 0 ? x * y : x;
    case Function::kDivide:
      return x / y;
    case Function::kReciprocal:
      return 1 / x;
    case Function::kSqrt:
      return std::sqrt(x);
    case Function::kRsqrt:
      return 1 / std::sqrt(x);
    case Function::kExp:
      return std::exp(x);
    case Function::kLn:
      return std::log(x);
    default:
      throw std::logic_error("the header gives this function no floats");
  }
}

// Wide enough for every integer type, and for a shift by its whole width.
__extension__ using Whole = __int128;

Whole OfIntegers(Function function, Whole x, Whole y, uint64_t index, int width, bool isSigned) {
  const int distance = std::clamp<Whole>(y, 0, width);
  switch (function) {
    case Function::kAddIndex:
      return x + index;
    case Function::kAbs:
      return x < 0 ? -x : x;
    case Function::kRelu:
      return x < 0 ? 0 : x;
    case Function::kNot:
      return ~x;
    case Function::kShiftRight:
      return x >> distance;
    case Function::kShiftLeft: {
      // A signed type keeps its sign bit, and loses the bits below it.
      const uint64_t sign = isSigned ? uint64_t{1} << (width - 1) : 0;
      return ((distance == 64 ? 0 : static_cast<uint64_t>(x) << distance) & ~sign) | (x & sign);
    }
    default:
      throw std::logic_error("the header gives this function no integers");
  }
}

}  // namespace

void EvaluateArrays(Function function, Type type, uint8_t* target, const uint8_t* a,
                    const uint8_t* b, uint64_t count) {
  if (function == Function::kCopy) return void(std::memmove(target, a, count * SizeOf(type)));
  WithType(type, [=](auto example) {
    using T = decltype(example);
    for (uint64_t i = 0; i < count; ++i) {
      const T x = reinterpret_cast<const T*>(a)[i];
      const T y = b ? reinterpret_cast<const T*>(b)[i] : x;
      T& result = reinterpret_cast<T*>(target)[i];
      if constexpr (std::is_integral_v<T>) {
        result = OfIntegers(function, x, y, i, 8 * sizeof(T), std::is_signed_v<T>);
      } else {
        result = T(static_cast<float>(OfReals(function, x, y, i)));
      }
    }
  });
}

void SaturateArray(Type type, uint8_t* array, uint64_t count) {
  if (type != Type::kHalf && type != Type::kBfloat16) return;
  const uint16_t infinity = type == Type::kHalf ? 0x7c00 : 0x7f80;
  for (uint8_t* element = array; element < array + 2 * count; element += 2) {
    uint16_t bits;
    std::memcpy(&bits, element, sizeof(bits));
    const uint16_t magnitude = bits & 0x7fff;
    if (magnitude >= infinity) bits = magnitude == infinity ? bits - 1 : 0;
    std::memcpy(element, &bits, sizeof(bits));
  }
}

}  // namespace cpu_model
