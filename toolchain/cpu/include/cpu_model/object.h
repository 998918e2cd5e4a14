// What makes a compiled source a CPU object: a mark, and a way to launch each entry.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifndef CPU_MODEL_AUTO_SYNC
#define CPU_MODEL_AUTO_SYNC 0
#endif

namespace cpu_model {

// Changes whenever objects compiled against earlier headers would no longer run.
constexpr uint32_t kObjectFormat = 3;

// An entry takes its parameters from one packed block, each at its natural alignment.
struct Entry {
  void (*run)(const uint8_t* arguments);
  size_t argumentBytes;
  bool autoSync = false;  // The device's compiler would be given --cce-auto-sync.
};

enum class ParameterKind : uint32_t {
  kPointer,
  kSigned,
  kUnsigned,
  kBool,
  kFloat,
  kBfloat,
  kStruct
};

struct ParameterLayout {
  ParameterKind kind;
  uint32_t bytes;
  uint32_t offset;
};

// What an object exports for each entry. compile/signatures.py reads it from the file.
template <size_t kCount, size_t kNameBytes>
struct DescribedEntry {
  Entry entry;
  uint32_t count = kCount;
  ParameterLayout parameters[kCount + 1] = {};
  char names[kNameBytes] = {};  // A line for the entry, then one for each parameter if known.
};

namespace entries {

template <typename T, typename... Others>
constexpr bool kIsOneOf = (__is_same(T, Others) || ...);
template <typename T>
constexpr bool kIsPointer = false;
template <typename T>
constexpr bool kIsPointer<T*> = true;

template <typename T, typename Half, typename Bfloat>
constexpr ParameterKind KindOf() {
  if constexpr (kIsPointer<T>) {
    return ParameterKind::kPointer;
  } else if constexpr (kIsOneOf<T, Half, float, double>) {
    return ParameterKind::kFloat;
  } else if constexpr (kIsOneOf<T, Bfloat>) {
    return ParameterKind::kBfloat;
  } else if constexpr (kIsOneOf<T, bool>) {
    return ParameterKind::kBool;
  } else if constexpr (__is_enum(T)) {
    return KindOf<__underlying_type(T), Half, Bfloat>();
  } else if constexpr (__is_class(T) || __is_union(T)) {
    return ParameterKind::kStruct;
  } else {
    return T(-1) < T(1) ? ParameterKind::kSigned : ParameterKind::kUnsigned;
  }
}

template <typename T>
constexpr uint32_t Place(uint32_t& end) {
  const uint32_t offset = (end + alignof(T) - 1) / alignof(T) * alignof(T);
  end = offset + sizeof(T);
  return offset;
}

template <auto kFunction, typename... Parameters>
void Run([[maybe_unused]] const uint8_t* arguments) {
  // Braces evaluate from left to right, which the arguments of a call do not.
  struct Call {
    explicit Call(const Parameters&... parameters) { kFunction(parameters...); }
  };
  [[maybe_unused]] uint32_t end = 0;
  Call{*reinterpret_cast<const Parameters*>(arguments + Place<Parameters>(end))...};
}

template <typename Half, typename Bfloat, typename... Parameters>
struct Describer {
  template <auto kFunction, size_t kNameBytes>
  static constexpr auto Of(const char (&names)[kNameBytes], bool autoSync) {
    uint32_t end = 0;
    DescribedEntry<sizeof...(Parameters), kNameBytes> described = {
        {Run<kFunction, Parameters...>, 0, autoSync},
        sizeof...(Parameters),
        {{KindOf<Parameters, Half, Bfloat>(), sizeof(Parameters), Place<Parameters>(end)}...}};
    described.entry.argumentBytes = end;
    for (size_t i = 0; i < kNameBytes; ++i) described.names[i] = names[i];
    return described;
  }
};

template <typename Half, typename Bfloat, typename... Parameters>
Describer<Half, Bfloat, Parameters...> DescriberOf(void (*)(Parameters...));

}  // namespace entries

template <auto kFunction, typename Half, typename Bfloat, size_t kNameBytes>
constexpr auto DescribeEntry(const char (&names)[kNameBytes]) {
  using Describer = decltype(entries::DescriberOf<Half, Bfloat>(kFunction));
  return Describer::template Of<kFunction>(names, CPU_MODEL_AUTO_SYNC);
}

}  // namespace cpu_model

#define CPU_MODEL_EXPORT extern "C" __attribute__((visibility("default"))) const

#define CPU_MODEL_OBJECT() CPU_MODEL_EXPORT uint32_t hccl_cpu_object = cpu_model::kObjectFormat

#define CPU_MODEL_ENTRY(symbol)                   \
  CPU_MODEL_EXPORT auto hccl_cpu_entry_##symbol = \
      cpu_model::DescribeEntry<symbol, ::half, ::bfloat16_t>(#symbol)
