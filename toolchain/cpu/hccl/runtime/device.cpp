#include "hccl/runtime/device.h"

#include <mutex>

#include "hccl/base/environment.h"
#include "hccl/base/error.h"

namespace hccl_cpu {
namespace {

constexpr int32_t kNoDevice = -1;
thread_local int32_t currentDevice = kNoDevice;

std::mutex usersMutex;
uint32_t usersOfDevice[kMostDevices];

}  // namespace

void CheckDevice(int32_t device) {
  if (uint32_t(device) < TheMachine().devices) return;
  Throw(ACL_ERROR_RT_INVALID_DEVICEID,
        "there is no device %d: the machine has %u, and HCCL_CPU_DEVICES sets that number", device,
        TheMachine().devices);
}

void UseDevice(int32_t device) {
  CheckDevice(device);
  currentDevice = device;
}

void AcquireDevice(int32_t device) {
  UseDevice(device);
  const std::lock_guard lock(usersMutex);
  ++usersOfDevice[device];
}

bool ReleaseDevice(int32_t device) {
  CheckDevice(device);
  const std::lock_guard lock(usersMutex);
  if (usersOfDevice[device] > 0 && --usersOfDevice[device] > 0) return false;
  if (currentDevice == device) currentDevice = kNoDevice;
  return true;
}

int32_t CurrentDevice() {
  if (currentDevice != kNoDevice) return currentDevice;
  Throw(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no device; call aclrtSetDevice in it first");
}

}  // namespace hccl_cpu
