// The edge of the C interface, where a failure becomes a code and a line on standard error.
#pragma once

#include "hccl/base/error.h"
#include "hccl/base/function_ref.h"

namespace hccl_cpu {

// The default names the function that calls it.
HcclResult HcclCall(FunctionRef<void> body, const char* function = __builtin_FUNCTION());
aclError AclCall(FunctionRef<void> body, const char* function = __builtin_FUNCTION());

// The code of the last call of AscendCL that failed on this thread.
aclError& LastAclError();

// What the last call that failed on this thread said, once. Valid until the next failure.
const char* TakeRecentMessage();

}  // namespace hccl_cpu
