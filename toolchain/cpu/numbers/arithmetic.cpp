// Element-wise operations.
#include <algorithm>
#include <type_traits>

#include "numbers/short_floats.h"
#include "numbers/simd.h"

namespace cpu_model {
namespace {

// Unlike std::max and fmax, the device passes NaN on and orders -0 below +0.
template <typename T>
T Larger(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a < b ? b : a;
  } else {
    const T ordered = a == b && std::signbit(a) ? b : a < b ? b : a;
    return std::isunordered(a, b) ? a + b : ordered;
  }
}

template <typename T>
T Smaller(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return b < a ? b : a;
  } else {
    return -Larger(-a, -b);
  }
}

struct Arrays {
  uint8_t* target;
  const uint8_t* a;
  const uint8_t* b;
  uint64_t count;

  template <typename T, typename Function>
  void Zip(Function function) const {
    ForEachElement(count, [function, target = target, a = a, b = b](uint64_t i) {
      SetElement<T>(target, i, function(ElementAt<T>(a, i), ElementAt<T>(b, i)));
    });
  }
};

// For floats and unsigned integers. Signed ones wrap to the same bits.
template <typename T>
void Calculate(Operation operation, const Arrays& arrays) {
  using Promoted = decltype(T{} + 0u);
  if (operation == Operation::kAdd) arrays.Zip<T>([](T x, T y) { return x + y; });
  if (operation == Operation::kSub) arrays.Zip<T>([](T x, T y) { return x - y; });
  if (operation == Operation::kMul) arrays.Zip<T>([](Promoted x, Promoted y) { return x * y; });
}

void CombineBits(Operation operation, const Arrays& bytes) {
  if (operation == Operation::kAnd) bytes.Zip<uint8_t>([](uint8_t x, uint8_t y) { return x & y; });
  if (operation == Operation::kOr) bytes.Zip<uint8_t>([](uint8_t x, uint8_t y) { return x | y; });
}

template <typename T>
void CombineAs(Operation operation, const Arrays& arrays) {
  if (operation == Operation::kMax) return arrays.Zip<T>([](T x, T y) { return Larger(x, y); });
  if (operation == Operation::kMin) return arrays.Zip<T>([](T x, T y) { return Smaller(x, y); });
  if constexpr (std::is_integral_v<T>) {
    Calculate<std::make_unsigned_t<T>>(operation, arrays);
  } else {
    Calculate<T>(operation, arrays);
  }
}

// In float, which has digits enough that rounding twice is still exact.
void CombineShortFloats(Operation operation, Type type, const Arrays& arrays) {
  constexpr uint64_t kStretch = 1024;
  alignas(64) uint8_t a[kStretch * sizeof(float)], b[kStretch * sizeof(float)];
  for (uint64_t first = 0; first < arrays.count; first += kStretch) {
    const uint64_t count = std::min(kStretch, arrays.count - first);
    const uint64_t offset = first * sizeof(Half);
    WidenShortFloats(type, a, arrays.a + offset, count);
    WidenShortFloats(type, b, arrays.b + offset, count);
    CombineAs<float>(operation, {a, a, b, count});
    NarrowToShortFloats(type, arrays.target + offset, a, count);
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

void CombineArrays(Operation operation, Type type, uint8_t* target, const uint8_t* a,
                   const uint8_t* b, uint64_t count) {
  if (operation == Operation::kAnd || operation == Operation::kOr) {
    return CombineBits(operation, {target, a, b, count * SizeOf(type)});
  }
  const Arrays arrays{target, a, b, count};
  WithType(type, [&](auto example) {
    if constexpr (std::is_class_v<decltype(example)>) {
      CombineShortFloats(operation, type, arrays);
    } else {
      CombineAs<decltype(example)>(operation, arrays);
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

// Each copy doubles what is filled.
void FillArray(Type type, uint8_t* target, const void* value, uint64_t count) {
  const uint64_t size = SizeOf(type), bytes = count * size;
  if (count > 0) std::memcpy(target, value, size);
  for (uint64_t filled = size; filled < bytes; filled *= 2) {
    std::memcpy(target + filled, target, std::min(filled, bytes - filled));
  }
}

}  // namespace cpu_model
