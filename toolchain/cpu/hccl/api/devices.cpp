// The functions of AscendCL for the machine, its devices and their contexts.
#include <acl/acl.h>

#include "hccl/api/guard.h"
#include "hccl/base/environment.h"
#include "hccl/runtime/context.h"

namespace hccl_cpu {
namespace {

std::atomic<bool> isInitialised{false};

void ChangePeerAccess(int32_t peerDeviceId, bool isEnabled) {
  const int32_t peer = PhysicalDevice(peerDeviceId);
  if (peer == CurrentDevice()) {
    Throw(ACL_ERROR_INVALID_PARAM, "the peer is the current device, %d", peerDeviceId);
  }
  SetPeerAccess(CurrentDevice(), peer, isEnabled);
}

int64_t Attribute(const Soc& soc, aclrtDevAttr attribute) {
  constexpr uint32_t kFirstSplitDeviceType = 2;  // Since the 910B, an AI core has two vector cores.
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return soc.deviceType < kFirstSplitDeviceType ? soc.cores : soc.cores / 2;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return soc.cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return soc.localBytes;
  }
  Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the attribute %d is not modelled", attribute);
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

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? LastAclError() : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
  const aclError last = aclrtPeekAtLastError(level);
  if (level == ACL_RT_THREAD_LEVEL) LastAclError() = ACL_SUCCESS;
  return last;
}

const char* aclrtGetSocName() {
  const char* name = nullptr;
  AclCall([&] { name = TheMachine().soc.name; });
  return name;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return AclCall([&] { *NotNull(runMode, "runMode") = ACL_HOST; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return AclCall([&] { *NotNull(count, "count") = VisibleDevices().size(); });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return AclCall([&] {
    PhysicalDevice(deviceId);
    *NotNull(value, "value") = Attribute(TheMachine().soc, attr);
  });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return AclCall([&] { AcquireDevice(PhysicalDevice(deviceId)); });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return AclCall([&] { *NotNull(deviceId, "deviceId") = DeviceIdOf(CurrentDevice()); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return AclCall([&] { ReleaseDevice(PhysicalDevice(deviceId), /*isForAllUsers=*/false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return AclCall([&] { ReleaseDevice(PhysicalDevice(deviceId), /*isForAllUsers=*/true); });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return AclCall([&] {
    if (mode == ACL_RT_OVERFLOW_MODE_INFNAN) return;
    Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "only ACL_RT_OVERFLOW_MODE_INFNAN is modelled");
  });
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return AclCall([&] {
    if (PhysicalDevice(deviceId) == PhysicalDevice(peerDeviceId)) {
      Throw(ACL_ERROR_INVALID_PARAM, "both devices are %d", deviceId);
    }
    *NotNull(canAccessPeer, "canAccessPeer") = 1;
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
  return AclCall([&] {
    if (flags != 0) Throw(ACL_ERROR_FEATURE_UNSUPPORTED, "flags is %u; it must be 0", flags);
    ChangePeerAccess(peerDeviceId, true);
  });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return AclCall([&] { ChangePeerAccess(peerDeviceId, false); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return AclCall([&] {
    NotNull(context, "context");
    *context = CreateContext(PhysicalDevice(deviceId));
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return AclCall([&] { DestroyContext(NotNull(context, "the context")); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return AclCall([&] { UseContext(NotNull(context, "the context")); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return AclCall([&] { *NotNull(context, "context") = CurrentContext(); });
}
