// What makes a compiled source a CPU object: a mark, and a way to launch each entry.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace cpu_model {

// Changes whenever objects compiled against earlier headers would no longer run.
constexpr uint32_t kObjectFormat = 1;

// An entry takes its parameters from one packed block, each at its natural alignment.
struct Entry {
  void (*run)(const uint8_t* arguments);
  size_t argumentBytes;
};

template <typename T>
constexpr size_t Place(size_t& end) {
  const size_t offset = (end + alignof(T) - 1) / alignof(T) * alignof(T);
  end = offset + sizeof(T);
  return offset;
}

template <auto kFunction>
struct Launcher;

template <typename... Parameters, void (*kFunction)(Parameters...)>
struct Launcher<kFunction> {
  // Braces evaluate from left to right, which the arguments of a call do not.
  struct Call {
    explicit Call(const Parameters&... parameters) { kFunction(parameters...); }
  };

  static void Run([[maybe_unused]] const uint8_t* arguments) {
    [[maybe_unused]] size_t end = 0;
    Call{*reinterpret_cast<const Parameters*>(arguments + Place<Parameters>(end))...};
  }

  static constexpr size_t Bytes() {
    size_t end = 0;
    (Place<Parameters>(end), ...);
    return end;
  }
};

}  // namespace cpu_model

#define CPU_MODEL_EXPORT extern "C" __attribute__((visibility("default"))) const

#define CPU_MODEL_OBJECT() CPU_MODEL_EXPORT uint32_t hccl_cpu_object = cpu_model::kObjectFormat

#define CPU_MODEL_ENTRY(symbol)                                 \
  CPU_MODEL_EXPORT cpu_model::Entry hccl_cpu_entry_##symbol = { \
      cpu_model::Launcher<symbol>::Run, cpu_model::Launcher<symbol>::Bytes()}
