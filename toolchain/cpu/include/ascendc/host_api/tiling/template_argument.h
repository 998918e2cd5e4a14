// The macros that list which instances of a kernel template the framework builds. On the model, a
// kernel's own entry names the instance.
#pragma once

#include "kernel_operator.h"

#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)
