// Runs a loop with the widest vectors that this CPU has. The build itself assumes only the
// baseline.
#pragma once

#include <cstdint>
#include <type_traits>

namespace cpu_model {

#if defined(__x86_64__)

// Every CPU with AVX2 also converts float16.
#define CPU_MODEL_WIDE __attribute__((target("avx2,f16c")))

inline bool HasWideVectors() { return __builtin_cpu_supports("avx2"); }

#else

#define CPU_MODEL_WIDE

constexpr bool HasWideVectors() { return false; }

#endif

template <typename Body>
CPU_MODEL_WIDE void ForEachWide(uint64_t count, Body body) {
#pragma omp simd
  for (uint64_t i = 0; i < count; ++i) body(i);
}

// No call of `body` may depend on another.
template <typename Body>
void ForEachElement(uint64_t count, Body body) {
  if (HasWideVectors()) return ForEachWide(count, body);
#pragma omp simd
  for (uint64_t i = 0; i < count; ++i) body(i);
}

// An array may start at any address. The short floats are classes, which cannot be packed.
template <typename T>
struct __attribute__((packed, may_alias)) Unaligned {
  T value;
};

template <typename T>
T ElementAt(const uint8_t* array, uint64_t index) {
  if constexpr (std::is_class_v<T>) {
    T value;
    value.bits = ElementAt<uint16_t>(array, index);
    return value;
  } else {
    return reinterpret_cast<const Unaligned<T>*>(array)[index].value;
  }
}

template <typename T>
void SetElement(uint8_t* array, uint64_t index, T value) {
  if constexpr (std::is_class_v<T>) {
    SetElement(array, index, value.bits);
  } else {
    reinterpret_cast<Unaligned<T>*>(array)[index].value = value;
  }
}

}  // namespace cpu_model
