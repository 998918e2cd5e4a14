// Comes before a user's source file, which compile/translate.py reads after preprocessing.
#pragma once

// The vendor's headers bring these in, and kernels rely on that. kernel_operator.h stays cheap.
#include <cstdint>
#include <type_traits>

#include "ascendc/language.h"
#include "cpu_model/host_hooks.h"
#include "cpu_model/object.h"
#ifdef CPU_MODEL_HOST_CODE
#include "cpu_model/launch.h"
#endif

// The word stays in the text, as a mark of each kernel.
#undef __global__
#define __global__ __attribute__((visibility("default"))) __global__

// The device's compiler has attributes of its own, and macros are gone by now.
#pragma GCC diagnostic ignored "-Wattributes"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wignored-attributes"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wunused-value"
#endif
