// The hooks that host code needs when it shares a file with kernels. Each is the plain operation.
#pragma once

#include "cpu_model/pointer_hooks.h"

#ifndef CPU_MODEL_DEBUG

CPU_MODEL_HOOK void __tsan_vptr_read(void*) {}
CPU_MODEL_HOOK void __tsan_vptr_update(void*, void*) {}

// clang can be told to leave atomic operations alone.
#ifndef __clang__

CPU_MODEL_HOOK void __tsan_atomic_thread_fence(int) { __sync_synchronize(); }
CPU_MODEL_HOOK void __tsan_atomic_signal_fence(int) {}

#define CPU_MODEL_UPDATE(bits, name, builtin)                                             \
  CPU_MODEL_HOOK uint##bits##_t __tsan_atomic##bits##_##name(volatile void* at,           \
                                                             uint##bits##_t value, int) { \
    return builtin(static_cast<volatile uint##bits##_t*>(at), value, __ATOMIC_SEQ_CST);   \
  }

#define CPU_MODEL_COMPARE(bits, strength)                                                    \
  CPU_MODEL_HOOK bool __tsan_atomic##bits##_compare_exchange_##strength(                     \
      volatile void* at, void* expected, uint##bits##_t value, int, int) {                   \
    return __atomic_compare_exchange_n(static_cast<volatile uint##bits##_t*>(at),            \
                                       static_cast<uint##bits##_t*>(expected), value, false, \
                                       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);                  \
  }

#define CPU_MODEL_ATOMICS(bits)                                                                   \
  CPU_MODEL_HOOK uint##bits##_t __tsan_atomic##bits##_load(const volatile void* at, int) {        \
    return __atomic_load_n(static_cast<const volatile uint##bits##_t*>(at), __ATOMIC_SEQ_CST);    \
  }                                                                                               \
  CPU_MODEL_HOOK void __tsan_atomic##bits##_store(volatile void* at, uint##bits##_t value, int) { \
    __atomic_store_n(static_cast<volatile uint##bits##_t*>(at), value, __ATOMIC_SEQ_CST);         \
  }                                                                                               \
  CPU_MODEL_UPDATE(bits, exchange, __atomic_exchange_n)                                           \
  CPU_MODEL_UPDATE(bits, fetch_add, __atomic_fetch_add)                                           \
  CPU_MODEL_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                           \
  CPU_MODEL_UPDATE(bits, fetch_and, __atomic_fetch_and)                                           \
  CPU_MODEL_UPDATE(bits, fetch_or, __atomic_fetch_or)                                             \
  CPU_MODEL_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                           \
  CPU_MODEL_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                         \
  CPU_MODEL_COMPARE(bits, strong)                                                                 \
  CPU_MODEL_COMPARE(bits, weak)

CPU_MODEL_ATOMICS(8)
CPU_MODEL_ATOMICS(16)
CPU_MODEL_ATOMICS(32)
CPU_MODEL_ATOMICS(64)

#endif
#endif
