// The functions of AscendCL for memory.
#include <acl/acl.h>
#include <unistd.h>

#include "hccl/api/guard.h"
#include "hccl/base/environment.h"
#include "hccl/runtime/context.h"
#include "hccl/runtime/copies.h"

namespace hccl_cpu {
namespace {

void AllocateOnDevice(void** start, uint64_t bytes) {
  NotNull(start, "devPtr");
  *start = Allocate(bytes, MemoryKind::kDevice, CurrentDevice())->range.Data();
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

// Before the 950 it adds a unit, so that a copy of whole units may run past the end.
aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return AclCall([&] {
    const bool pads = size > 0 && TheMachine().soc.generation != Generation::k950;
    AllocateOnDevice(devPtr, pads ? std::max(size, size + cpu_model::kUnitBytes) : size);
  });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return AclCall([&] { AllocateOnDevice(devPtr, size); });
}

aclError aclrtFree(void* devPtr) {
  return AclCall([&] { Free(NotNull(devPtr, "devPtr"), MemoryKind::kDevice, "aclrtFree"); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return AclCall([&] {
    NotNull(hostPtr, "hostPtr");
    *hostPtr = Allocate(size, MemoryKind::kPinned, kOnHost)->range.Data();
  });
}

aclError aclrtFreeHost(void* hostPtr) {
  return AclCall([&] { Free(NotNull(hostPtr, "hostPtr"), MemoryKind::kPinned, "aclrtFreeHost"); });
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
  return AclCall([&] { Copy(dst, destMax, src, count, kind, nullptr); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { Copy(dst, destMax, src, count, kind, OwnStream(stream).get()); });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { Fill(devPtr, maxCount, value, count, nullptr); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  if (count == 0) return ACL_SUCCESS;
  return AclCall([&] { Fill(devPtr, maxCount, value, count, OwnStream(stream).get()); });
}
