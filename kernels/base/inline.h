// Marks every function of the device code. An AI Core allows only a few levels of calls, and a
// plain `inline` is just a hint.
#pragma once

#include "kernel_operator.h"

#define AICORE_INLINE __aicore__ inline __attribute__((always_inline))
