// The functions of AscendCL for the machine, its devices and their memory.
#include <acl/acl.h>
#include <unistd.h>

#include "hccl/api/guard.h"
#include "hccl/base/environment.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/device.h"
#include "hccl/runtime/memory.h"
#include "hccl/runtime/stream.h"

namespace hccl_cpu {
namespace {

std::atomic<bool> isInitialised{false};

// A context is the address of its device's byte here.
char contexts[kMostDevices];

int32_t DeviceOf(aclrtContext context) {
  const uintptr_t device = uintptr_t(context) - uintptr_t(contexts);
  if (device >= kMostDevices) Throw(ACL_ERROR_RT_CONTEXT_NULL, "%p is not a context", context);
  return device;
}

Hold HoldTarget(void* target, size_t room, size_t count) {
  if (count > room) {
    Throw(ACL_ERROR_INVALID_PARAM, "%zu bytes do not fit into a target of %zu", count, room);
  }
  return HoldBuffer(NotNull(target, "the target"), count, "the target", ACL_ERROR_INVALID_PARAM);
}

// These two check their arguments, and return the work.
Stream::Task CopyTask(void* target, size_t room, const void* source, size_t count, uint32_t kind) {
  if (kind > ACL_MEMCPY_INTER_DEVICE_TO_DEVICE) {
    Throw(ACL_ERROR_INVALID_PARAM, "there is no kind of copy %d", kind);
  }
  const Hold to = HoldTarget(target, room, count);
  const Hold from =
      HoldBuffer(NotNull(source, "the source"), count, "the source", ACL_ERROR_INVALID_PARAM);
  return [target, source, count, to, from](bool isCancelled) {
    if (!isCancelled) std::memmove(target, source, count);
  };
}

Stream::Task FillTask(void* target, size_t room, int32_t value, size_t count) {
  return [target, value, count, to = HoldTarget(target, room, count)](bool isCancelled) {
    if (!isCancelled) std::memset(target, value, count);
  };
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

aclError aclInit(const char* /*configPath*/) {
  const aclError result = AclCall([] { TheMachine(); });
  if (result != ACL_SUCCESS) return result;
  // Libraries each call it and expect this code, so it is not reported.
  return isInitialised.exchange(true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize() {
  isInitialised = false;
  return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() { return TakeRecentMessage(); }

const char* aclrtGetSocName() {
  const char* name = nullptr;
  AclCall([&] { name = TheMachine().soc.name; });
  return name;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return AclCall([&] { *NotNull(count, "count") = TheMachine().devices; });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return AclCall([&] { AcquireDevice(deviceId); });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return AclCall([&] { *NotNull(deviceId, "deviceId") = CurrentDevice(); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return AclCall([&] {
    if (ReleaseDevice(deviceId)) Stream::DefaultOf(deviceId)->Drain();
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return AclCall([&] {
    if (mode == ACL_RT_OVERFLOW_MODE_INFNAN) return;
    Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "only ACL_RT_OVERFLOW_MODE_INFNAN is modelled");
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return AclCall([&] {
    NotNull(context, "context");
    UseDevice(deviceId);
    *context = &contexts[deviceId];
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return AclCall([&] { CheckDevice(DeviceOf(context)); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return AclCall([&] { UseDevice(DeviceOf(context)); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return AclCall([&] { *NotNull(context, "context") = &contexts[CurrentDevice()]; });
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return AclCall([&] {
    NotNull(devPtr, "devPtr");
    CurrentDevice();
    *devPtr = Allocate(size, Side::kDevice);
  });
}

aclError aclrtFree(void* devPtr) {
  return AclCall([&] { Free(NotNull(devPtr, "devPtr"), Side::kDevice); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return AclCall([&] {
    NotNull(hostPtr, "hostPtr");
    *hostPtr = Allocate(size, Side::kHost);
  });
}

aclError aclrtFreeHost(void* hostPtr) {
  return AclCall([&] { Free(NotNull(hostPtr, "hostPtr"), Side::kHost); });
}

// All devices share the machine's memory.
aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return AclCall([&] {
    *NotNull(free, "free") = sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
    *NotNull(total, "total") = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { CopyTask(dst, destMax, src, count, kind)(false); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { Stream::Of(stream)->Enqueue(CopyTask(dst, destMax, src, count, kind)); });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { FillTask(devPtr, maxCount, value, count)(false); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { Stream::Of(stream)->Enqueue(FillTask(devPtr, maxCount, value, count)); });
}
