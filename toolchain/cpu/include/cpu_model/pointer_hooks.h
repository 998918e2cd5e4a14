// Lets the model see a kernel's raw pointers.
//
// For a sanitizer, the compiler calls a hook before each load and store that others could see. An
// object is compiled that way but brings these hooks, hidden, instead of the sanitizer's library.
#pragma once

#include "cpu_model/pointers.h"

#ifdef __clang__
#define CPU_MODEL_UNWATCHED disable_sanitizer_instrumentation, no_sanitize("address", "undefined")
#else
#define CPU_MODEL_UNWATCHED no_sanitize("thread", "address", "undefined")
#endif
#define CPU_MODEL_HOOK \
  extern "C" inline __attribute__((used, noinline, visibility("hidden"), CPU_MODEL_UNWATCHED))

#define CPU_MODEL_CALLER (static_cast<const char*>(__builtin_return_address(0)) - 1)

// Nearly all accesses are to the stack, and end here.
#define CPU_MODEL_WATCH(address, bytes, use)                                                       \
  if (uintptr_t(address) - uintptr_t(__builtin_dwarf_cfa()) >= cpu_model::kStackBytes) {           \
    cpu_model::AccessThroughPointer(address, bytes, cpu_model::PointerUse::use, CPU_MODEL_CALLER); \
  }

#ifdef CPU_MODEL_DEBUG

// A debug build has the real AddressSanitizer, whose own hooks these stand in front of. It
// skips an address that it has just checked.
extern "C" void* __asan_region_is_poisoned(void* address, __SIZE_TYPE__ bytes);
extern "C" void __asan_report_load_n_noabort(void* address, long bytes);
extern "C" void __asan_report_store_n_noabort(void* address, long bytes);

#define CPU_MODEL_ACCESS(verb, use, size, bytes, ...)                          \
  CPU_MODEL_HOOK void __asan_##verb##size##_noabort(void* at, ##__VA_ARGS__) { \
    if (__asan_region_is_poisoned(at, bytes)) {                                \
      cpu_model::NoteBadAccess(CPU_MODEL_CALLER);                              \
      __asan_report_##verb##_n_noabort(at, bytes);                             \
    }                                                                          \
    CPU_MODEL_WATCH(at, bytes, use)                                            \
  }
#define CPU_MODEL_ACCESSES(bytes)                      \
  CPU_MODEL_ACCESS(load, kReadPastCache, bytes, bytes) \
  CPU_MODEL_ACCESS(store, kWritePastCache, bytes, bytes)

CPU_MODEL_ACCESS(load, kReadPastCache, N, bytes, long bytes)
CPU_MODEL_ACCESS(store, kWritePastCache, N, bytes, long bytes)

#else

#define CPU_MODEL_ACCESS(name, use, bytes, ...) \
  CPU_MODEL_HOOK void __tsan_##name(void* at, ##__VA_ARGS__) { CPU_MODEL_WATCH(at, bytes, use) }

#ifdef __clang__
#define CPU_MODEL_ACCESSES(bytes)                       \
  CPU_MODEL_ACCESS(read##bytes, kRead, bytes)           \
  CPU_MODEL_ACCESS(write##bytes, kWrite, bytes)         \
  CPU_MODEL_ACCESS(unaligned_read##bytes, kRead, bytes) \
  CPU_MODEL_ACCESS(unaligned_write##bytes, kWrite, bytes)

// From release 15 on, these take the place of the calls and of each copy of a struct.
#define CPU_MODEL_COPY(name)                                                            \
  CPU_MODEL_HOOK void* __tsan_##name(void* to, const void* from, __SIZE_TYPE__ bytes) { \
    CPU_MODEL_WATCH(from, bytes, kRead)                                                 \
    CPU_MODEL_WATCH(to, bytes, kWrite)                                                  \
    return __builtin_memmove(to, from, bytes);                                          \
  }
CPU_MODEL_COPY(memcpy)
CPU_MODEL_COPY(memmove)
CPU_MODEL_HOOK void* __tsan_memset(void* to, int value, __SIZE_TYPE__ bytes) {
  CPU_MODEL_WATCH(to, bytes, kWrite)
  return __builtin_memset(to, value, bytes);
}
#else
#define CPU_MODEL_ACCESSES(bytes) \
  CPU_MODEL_ACCESS(read##bytes, kRead, bytes) CPU_MODEL_ACCESS(write##bytes, kWrite, bytes)

CPU_MODEL_ACCESS(read_range, kRead, bytes, long bytes)
CPU_MODEL_ACCESS(write_range, kWrite, bytes, long bytes)
#endif

CPU_MODEL_HOOK void __tsan_init() {}

#endif

CPU_MODEL_ACCESSES(1)
CPU_MODEL_ACCESSES(2)
CPU_MODEL_ACCESSES(4)
CPU_MODEL_ACCESSES(8)
CPU_MODEL_ACCESSES(16)
