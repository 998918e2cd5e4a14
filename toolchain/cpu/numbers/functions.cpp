// The element-wise functions beyond arithmetic. They are rare, so they go one element at a time.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <type_traits>

#include "numbers/numbers.h"
#include "numbers/simd.h"

namespace cpu_model {
namespace {

// The operands of one element.
template <typename Number>
struct Arguments {
  Number x, y, target, index;
};

// The functions that integers and floats share.
template <typename Number>
Number OfNumbers(Function function, const Arguments<Number>& of) {
  switch (function) {
    case Function::kRamp:
      return of.x + of.y * of.index;
    case Function::kNegate:
      return -of.x;
    case Function::kMulAddTarget:
      return of.x * of.y + of.target;
    case Function::kMulTargetAdd:
      return of.x * of.target + of.y;
    default:
      throw std::logic_error("the table gives this function no such type");
  }
}

// Double has digits enough that rounding its result again gives the nearest float.
double OfReals(Function function, const Arguments<double>& of) {
  const double x = of.x, y = of.y;
  switch (function) {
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
    case Function::kSigmoid:
      return 1 / (1 + std::exp(-x));
    case Function::kSwish:
      return x / (1 + std::exp(-y * x));
    case Function::kGelu:  // By the usual approximation through tanh, as the vendor's.
      return x / (1 + std::exp(-std::sqrt(8 / M_PI) * (x + 0.044715 * x * x * x)));
    case Function::kErf:
      return std::erf(x);
    case Function::kTanh:
      return std::tanh(x);
    case Function::kSin:
      return std::sin(x);
    case Function::kCos:
      return std::cos(x);
    case Function::kPower:
      return std::pow(x, y);
    case Function::kSign:
      return (x > 0) - (x < 0);
    case Function::kFloor:
      return std::floor(x);
    case Function::kCeiling:
      return std::ceil(x);
    case Function::kRint:
      return std::rint(x);
    case Function::kTruncate:
      return std::trunc(x);
    default:
      return OfNumbers(function, of);
  }
}

// Wide enough for every integer type, and for a shift by its whole width.
__extension__ using Whole = __int128;

Whole OfIntegers(Function function, const Arguments<Whole>& of, int width, bool isSigned) {
  const Whole x = of.x, y = of.y;
  const int distance = std::clamp<Whole>(y, 0, width);
  switch (function) {
    case Function::kAbs:
      return x < 0 ? -x : x;
    case Function::kRelu:
      return x < 0 ? 0 : x;
    case Function::kDivide:  // Dividing by zero sets all bits.
      return y == 0 ? -1 : x / y;
    case Function::kNot:
      return ~x;
    case Function::kXor:
      return x ^ y;
    case Function::kShiftRight:
      return x >> distance;
    case Function::kShiftLeft: {
      // A signed type keeps its sign bit, and loses the bits below it.
      const uint64_t sign = isSigned ? uint64_t{1} << (width - 1) : 0;
      return ((distance == 64 ? 0 : static_cast<uint64_t>(x) << distance) & ~sign) | (x & sign);
    }
    default:  // Unsigned, so that a product wraps.
      return OfNumbers<uint64_t>(
          function, {uint64_t(x), uint64_t(y), uint64_t(of.target), uint64_t(of.index)});
  }
}

// The compound functions that are one function of another's result, rounded in between.
std::optional<std::pair<Function, Function>> StepsOf(Function function) {
  switch (function) {
    case Function::kAddRelu:
      return {{Function::kAdd, Function::kRelu}};
    case Function::kSubRelu:
      return {{Function::kSub, Function::kRelu}};
    case Function::kAbsSub:
      return {{Function::kSub, Function::kAbs}};
    case Function::kExpSub:
      return {{Function::kSub, Function::kExp}};
    case Function::kMulTargetAddRelu:
      return {{Function::kMulTargetAdd, Function::kRelu}};
    default:
      return std::nullopt;
  }
}

}  // namespace

void EvaluateArrays(Function function, Type type, uint8_t* target, const uint8_t* a,
                    const uint8_t* b, uint64_t count, uint64_t firstIndex) {
  if (function <= Function::kOr) {
    return CombineArrays(static_cast<Operation>(function), type, target, a, b, count);
  }
  if (function == Function::kCopy) return void(std::memmove(target, a, count * SizeOf(type)));
  if (const auto steps = StepsOf(function)) {
    EvaluateArrays(steps->first, type, target, a, b, count);
    return EvaluateArrays(steps->second, type, target, target, nullptr, count);
  }
  WithType(type, [=](auto example) {
    using T = decltype(example);
    for (uint64_t i = 0; i < count; ++i) {
      const T x = ElementAt<T>(a, i), y = b ? ElementAt<T>(b, i) : x;
      const T old = ReadsTarget(function) ? ElementAt<T>(target, i) : x;
      if constexpr (std::is_integral_v<T>) {
        const Arguments<Whole> arguments{x, y, old, firstIndex + i};
        SetElement<T>(target, i,
                      OfIntegers(function, arguments, 8 * sizeof(T), std::is_signed_v<T>));
      } else {
        const Arguments<double> arguments{x, y, old, static_cast<double>(firstIndex + i)};
        SetElement(target, i, T(static_cast<float>(OfReals(function, arguments))));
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
