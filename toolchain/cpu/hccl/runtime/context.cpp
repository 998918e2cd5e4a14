#include "hccl/runtime/context.h"

#include <algorithm>
#include <utility>

#include "hccl/base/environment.h"
#include "hccl/base/handles.h"

namespace hccl_cpu {
namespace {

struct Context {
  int32_t device;
  aclrtStream defaultStream = nullptr;  // Made at its first use.
};

struct DeviceState {
  aclrtContext defaultContext = nullptr;
  uint32_t users = 0;     // Of that one.
  uint32_t contexts = 0;  // That one included.
};

std::mutex devicesMutex;
DeviceState deviceStates[kMostDevices];
thread_local aclrtContext currentContext = nullptr;

std::shared_ptr<Context> OwnContext() {
  if (auto context = Handles<Context>::Find(currentContext)) return context;
  Throw(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no device%s; call aclrtSetDevice in it first",
        currentContext ? " since its context was destroyed or reset" : "");
}

// The caller holds the mutex.
aclrtContext NewContext(int32_t device) {
  ++deviceStates[device].contexts;
  return Handles<Context>::Add(std::make_shared<Context>(Context{device}));
}

void EndContext(aclrtContext context, int32_t device, const char* function) {
  Handles<Context>::Remove(context);
  for (const auto& stream : Handles<Stream>::All()) {
    if (stream->context == context) stream->Destroy();
  }
  const std::lock_guard lock(devicesMutex);
  if (--deviceStates[device].contexts == 0) FreeAllOf(device, function);
}

}  // namespace

int32_t PhysicalDevice(int32_t deviceId) {
  const std::vector<int32_t>& visible = VisibleDevices();
  if (size_t(deviceId) < visible.size()) return visible[deviceId];
  Throw(ACL_ERROR_RT_INVALID_DEVICEID,
        "there is no device %d: the machine has %zu, and %s sets that number", deviceId,
        visible.size(),
        visible.size() < TheMachine().devices ? "ASCEND_RT_VISIBLE_DEVICES" : "HCCL_CPU_DEVICES");
}

int32_t DeviceIdOf(int32_t device) {
  const std::vector<int32_t>& visible = VisibleDevices();
  return std::find(visible.begin(), visible.end(), device) - visible.begin();
}

void AcquireDevice(int32_t device) {
  const std::lock_guard lock(devicesMutex);
  DeviceState& state = deviceStates[device];
  if (state.users++ == 0) state.defaultContext = NewContext(device);
  currentContext = state.defaultContext;
}

void ReleaseDevice(int32_t device, bool isForAllUsers) {
  std::unique_lock lock(devicesMutex);
  DeviceState& state = deviceStates[device];
  if (state.users == 0) return;
  state.users = isForAllUsers ? 0 : state.users - 1;
  if (state.users > 0) return;
  const aclrtContext ended = std::exchange(state.defaultContext, nullptr);
  lock.unlock();
  EndContext(ended, device, "aclrtResetDevice");
}

aclrtContext CreateContext(int32_t device) {
  const std::lock_guard lock(devicesMutex);
  return currentContext = NewContext(device);
}

void DestroyContext(aclrtContext handle) {
  const auto context = Handles<Context>::Find(handle);
  if (!context) {
    Throw(ACL_ERROR_RT_CONTEXT_NULL, "the context %p is destroyed, or was never created", handle);
  }
  if (const std::lock_guard lock(devicesMutex);
      handle == deviceStates[context->device].defaultContext) {
    Throw(ACL_ERROR_RT_CONTEXT_NULL,
          "this is a device's default context; aclrtResetDevice ends it");
  }
  EndContext(handle, context->device, "aclrtDestroyContext");
}

void UseContext(aclrtContext context) {
  if (!Handles<Context>::Find(context)) {
    Throw(ACL_ERROR_RT_PARAM_INVALID, "the context %p is destroyed, or was never created", context);
  }
  currentContext = context;
}

aclrtContext CurrentContext() {
  OwnContext();
  return currentContext;
}

int32_t CurrentDevice() { return OwnContext()->device; }

std::shared_ptr<Stream> StreamOf(aclrtStream handle, int code) {
  if (!handle) {
    const std::shared_ptr<Context> context = OwnContext();
    const std::lock_guard lock(devicesMutex);
    if (!context->defaultStream) {
      context->defaultStream = Stream::Create(currentContext, context->device)->handle;
    }
    handle = context->defaultStream;
  }
  if (auto stream = Handles<Stream>::Find(handle)) return stream;
  Throw(code,
        "the stream %p is destroyed, by itself or by a reset of its device, or was never made",
        handle);
}

std::shared_ptr<Stream> OwnStream(aclrtStream handle) {
  const std::shared_ptr<Stream> stream = StreamOf(handle);
  if (stream->context == CurrentContext()) return stream;
  Throw(ACL_ERROR_RT_STREAM_CONTEXT,
        "the stream belongs to another context, on device %d; choose that one with aclrtSetDevice "
        "or aclrtSetCurrentContext first",
        DeviceIdOf(stream->device));
}

}  // namespace hccl_cpu
