// Functions that programs must be able to link, for features that the CPU has no model of.
#include <acl/acl.h>
#include <acl/acl_prof.h>
#include <hccl/hccl_comm.h>
#include <hccl/hcomm_primitives.h>

#include "hccl/api/guard.h"

namespace {

using namespace hccl_cpu;

constexpr const char* kNotModelled = "not supported: the CPU library does not model this";

HcclResult NoHccl(const char* function = __builtin_FUNCTION()) {
  return HcclCall([] { throw Error(HCCL_E_NOT_SUPPORT, kNotModelled); }, function);
}

aclError NoAcl(const char* function = __builtin_FUNCTION()) {
  return AclCall([] { throw Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, kNotModelled); }, function);
}

}  // namespace

HcclResult HcclCommSuspend(HcclComm) { return NoHccl(); }
HcclResult HcclCommResume(HcclComm) { return NoHccl(); }

HcclResult HcclCommSetMemoryRange(HcclComm, void*, size_t, size_t, uint64_t) { return NoHccl(); }
HcclResult HcclCommUnsetMemoryRange(HcclComm, void*) { return NoHccl(); }
HcclResult HcclCommActivateCommMemory(HcclComm, void*, size_t, size_t, aclrtDrvMemHandle,
                                      uint64_t) {
  return NoHccl();
}
HcclResult HcclCommDeactivateCommMemory(HcclComm, void*) { return NoHccl(); }

HcclResult HcclCommSymWinRegister(HcclComm, void*, uint64_t, HcclCommSymWindow*, uint32_t) {
  return NoHccl();
}
HcclResult HcclCommSymWinDeregister(HcclCommSymWindow) { return NoHccl(); }

int32_t HcommLocalCopyOnThread(ThreadHandle, void*, const void*, uint64_t) { return NoHccl(); }
int32_t HcommReadOnThread(ThreadHandle, ChannelHandle, void*, const void*, uint64_t) {
  return NoHccl();
}
int32_t HcommWriteOnThread(ThreadHandle, ChannelHandle, void*, const void*, uint64_t) {
  return NoHccl();
}

aclError aclrtReserveMemAddress(void**, size_t, size_t, void*, uint64_t) { return NoAcl(); }
aclError aclrtReleaseMemAddress(void*) { return NoAcl(); }
aclError aclrtMallocPhysical(aclrtDrvMemHandle*, size_t, const aclrtPhysicalMemProp*, uint64_t) {
  return NoAcl();
}
aclError aclrtFreePhysical(aclrtDrvMemHandle) { return NoAcl(); }
aclError aclrtMapMem(void*, size_t, size_t, aclrtDrvMemHandle, uint64_t) { return NoAcl(); }
aclError aclrtUnmapMem(void*) { return NoAcl(); }
aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp*, aclrtMemGranularityOptions,
                                          size_t*) {
  return NoAcl();
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI, const char*, uint32_t) { return NoAcl(); }
aclError aclprofInit(const char*, size_t) { return NoAcl(); }
aclError aclprofFinalize() { return NoAcl(); }
aclprofConfig* aclprofCreateConfig(uint32_t*, uint32_t, aclprofAicoreMetrics,
                                   const aclprofAicoreEvents*, uint64_t) {
  NoAcl();
  return nullptr;
}
aclError aclprofDestroyConfig(const aclprofConfig*) { return NoAcl(); }
aclError aclprofStart(const aclprofConfig*) { return NoAcl(); }
aclError aclprofStop(const aclprofConfig*) { return NoAcl(); }
