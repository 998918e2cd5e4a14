// Which device a thread is using.
#pragma once

#include <cstdint>

namespace hccl_cpu {

// Throws if the machine has no such device.
void CheckDevice(int32_t device);
void UseDevice(int32_t device);
// These two count a device's users in the process. Releasing returns true for the last, whose
// thread is then left without it.
void AcquireDevice(int32_t device);
bool ReleaseDevice(int32_t device);
// Throws if the thread has chosen none.
int32_t CurrentDevice();

}  // namespace hccl_cpu
