#pragma once

#include <unistd.h>

#include "hccl/base/error.h"

namespace hccl_cpu {

inline uint64_t RandomWord() {
  uint64_t word = 0;
  if (getentropy(&word, sizeof(word)) != 0) ThrowSystemError(HCCL_E_SYSCALL, "getentropy");
  return word;
}

}  // namespace hccl_cpu
