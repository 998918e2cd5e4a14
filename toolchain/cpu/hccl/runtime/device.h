// Which device a thread is using.
#pragma once

#include <cstdint>

namespace hccl_cpu {

// Throws if the machine has no such device.
void CheckDevice(int32_t device);
void UseDevice(int32_t device);
// Leaves the thread without one, if that was it.
void ReleaseDevice(int32_t device);
// Throws if the thread has chosen none.
int32_t CurrentDevice();

}  // namespace hccl_cpu
