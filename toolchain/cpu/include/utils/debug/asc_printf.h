// Where a kernel that does not include kernel_operator.h finds printf.
#pragma once

#include "ascendc/debug.h"
