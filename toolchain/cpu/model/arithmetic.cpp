// Element-wise operations.
#include <algorithm>
#include <type_traits>

#include "model/numbers.h"

namespace cpu_model {
namespace {

// Unlike std::max and fmax, the device passes NaN on and orders -0 below +0.
float Larger(float a, float b) {
  const auto ofEquals = BitCast<float>(BitCast<uint32_t>(a) & BitCast<uint32_t>(b));
  const float ordered = a == b ? ofEquals : std::max(a, b);
  return std::isunordered(a, b) ? a + b : ordered;
}
float Smaller(float a, float b) { return -Larger(-a, -b); }

template <typename T>
T Larger(T a, T b) {
  return std::max(a, b);
}
template <typename T>
T Smaller(T a, T b) {
  return std::min(a, b);
}

template <typename T, typename Function>
Batch<T> Zip(const Batch<T>& a, const Batch<T>& b, Function function) {
  Batch<T> results;
  for (uint64_t i = 0; i < kBatchSize; ++i) results[i] = function(a[i], b[i]);
  return results;
}

template <typename T>
Batch<T> Apply(Operation operation, const Batch<T>& a, const Batch<T>& b) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  switch (operation) {
    case Operation::kAdd:
      return Zip(a, b, [](Wrapping x, Wrapping y) { return x + y; });
    case Operation::kSub:
      return Zip(a, b, [](Wrapping x, Wrapping y) { return x - y; });
    case Operation::kMul:
      return Zip(a, b, [](Wrapping x, Wrapping y) { return x * y; });
    case Operation::kMax:
      return Zip(a, b, [](T x, T y) { return Larger(x, y); });
    case Operation::kAnd:
      return Zip(a, b, [](uint64_t x, uint64_t y) { return x & y; });
    case Operation::kOr:
      return Zip(a, b, [](uint64_t x, uint64_t y) { return x | y; });
    default:
      return Zip(a, b, [](T x, T y) { return Smaller(x, y); });
  }
}

// Every comparison with NaN is false, "not equal" included.
template <typename T>
bool Holds(Relation relation, T a, T b) {
  switch (relation) {
    case Relation::kLess:
      return a < b;
    case Relation::kGreater:
      return a > b;
    case Relation::kEqual:
      return a == b;
    case Relation::kAtMost:
      return a <= b;
    case Relation::kAtLeast:
      return a >= b;
    default:
      return a < b || a > b;
  }
}

}  // namespace

// Short floats compute in float, which has digits enough that rounding twice is still exact.
void CombineArrays(Operation operation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t count) {
  WithType(type, [=](auto example) {
    using T = decltype(example);
    using Wide = std::conditional_t<std::is_integral_v<T>, T, float>;
    const auto widen = [](T value) -> Wide { return value; };
    for (uint64_t first = 0; first < count; first += kBatchSize) {
      const auto results = Apply(operation, Map<Wide>(ReadBatch<T>(a, first, count), widen),
                                 Map<Wide>(ReadBatch<T>(b, first, count), widen));
      WriteBatch(target, first, count, Map<T>(results, [](Wide value) { return T(value); }));
    }
  });
}

void CompareArrays(Relation relation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t count) {
  WithType(type, [=](auto example) {
    const auto* x = reinterpret_cast<const decltype(example)*>(a);
    const auto* y = reinterpret_cast<const decltype(example)*>(b);
    for (uint64_t first = 0; first < count; first += 8) {
      uint8_t bits = 0;
      for (uint64_t i = 0; i < 8; ++i) bits |= Holds(relation, x[first + i], y[first + i]) << i;
      target[first / 8] = bits;
    }
  });
}

}  // namespace cpu_model
