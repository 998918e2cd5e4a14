// Functions of the program that a stream calls when it gets to them.
#pragma once

#include <acl/acl_rt.h>

#include "hccl/runtime/stream.h"

namespace hccl_cpu {

// The stream calls it itself.
void SubmitHostFunction(Stream& stream, aclrtHostFunc function, void* argument);

// A thread of the program subscribes to a stream, and then runs its callbacks one at a time.
void Subscribe(uint64_t thread, Stream& stream);
void Unsubscribe(uint64_t thread, Stream& stream);
void SubmitCallback(Stream& stream, aclrtCallback function, void* argument, bool blocks);
// False if none came in time.
bool RunNextCallback(double seconds);

}  // namespace hccl_cpu
