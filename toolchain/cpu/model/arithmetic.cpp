// Element-wise operations.
#include <algorithm>
#include <type_traits>

#include "model/numbers.h"

namespace cpu_model {
namespace {

// Unlike std::max and fmax, the device passes NaN on and orders -0 below +0.
float Larger(float a, float b) {
  if (std::isunordered(a, b)) return a + b;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

template <Operation kOperation, typename T>
T Apply(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (kOperation == Operation::kMax) return std::max(a, b);
    if (kOperation == Operation::kMin) return std::min(a, b);
  } else {
    if (kOperation == Operation::kMax) return T(Larger(a, b));
    if (kOperation == Operation::kMin) return T(-Larger(-a, -b));
  }
  // Integers wrap. A float has digits enough that rounding it again to a short one is exact.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, float>;
  const Wide x = a, y = b;
  return T(kOperation == Operation::kAdd ? x + y : kOperation == Operation::kSub ? x - y : x * y);
}

template <Operation kOperation>
void ApplyToAll(Type type, uint8_t* target, const uint8_t* a, const uint8_t* b, uint64_t bStep,
                uint64_t count) {
  WithType(type, [=](auto example) {
    using T = decltype(example);
    for (uint64_t i = 0; i < count; ++i) {
      SetElement(target, i, Apply<kOperation>(ElementAt<T>(a, i), ElementAt<T>(b, i * bStep)));
    }
  });
}

}  // namespace

void CombineArrays(Operation operation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t bStep, uint64_t count) {
  constexpr decltype(&ApplyToAll<Operation::kAdd>) kLoops[] = {
      ApplyToAll<Operation::kAdd>, ApplyToAll<Operation::kSub>, ApplyToAll<Operation::kMul>,
      ApplyToAll<Operation::kMax>, ApplyToAll<Operation::kMin>};
  kLoops[static_cast<size_t>(operation)](type, target, a, b, bStep, count);
}

}  // namespace cpu_model
