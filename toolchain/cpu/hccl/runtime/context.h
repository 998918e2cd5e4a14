// Devices and their contexts. Inside the library a device goes by its physical number, which rank
// tables use too; the program's own numbers are places in ASCEND_RT_VISIBLE_DEVICES.
#pragma once

#include <acl/acl_base.h>

#include <memory>

#include "hccl/runtime/stream.h"

namespace hccl_cpu {

// Throws if the program has no such device.
int32_t PhysicalDevice(int32_t deviceId);
int32_t DeviceIdOf(int32_t device);

// These count the users of a device's default context, which ends with the last. A context's
// streams end with it, and a device's memory with its last context.
void AcquireDevice(int32_t device);
void ReleaseDevice(int32_t device, bool isForAllUsers);

aclrtContext CreateContext(int32_t device);
void DestroyContext(aclrtContext context);
void UseContext(aclrtContext context);

// These are the calling thread's, and throw if it has none.
aclrtContext CurrentContext();
int32_t CurrentDevice();

// Null stands for the default stream of the current context. Throws `code` for any other stranger.
std::shared_ptr<Stream> StreamOf(aclrtStream handle, int code = ACL_ERROR_RT_STREAM_CONTEXT);
// The same for the calls that want it to be of the current context.
std::shared_ptr<Stream> OwnStream(aclrtStream handle);

}  // namespace hccl_cpu
