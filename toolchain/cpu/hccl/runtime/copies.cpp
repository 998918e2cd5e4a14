#include "hccl/runtime/copies.h"

#include <cstring>

#include "hccl/base/environment.h"
#include "hccl/runtime/context.h"
#include "hccl/runtime/graph.h"

namespace hccl_cpu {
namespace {

bool IsOnDevice(const Buffer& buffer) {
  return buffer.allocation && buffer.allocation->IsOnDevice();
}

Buffer Target(void* target, size_t room, size_t count) {
  if (count > room) {
    Throw(ACL_ERROR_INVALID_PARAM, "%zu bytes do not fit into a target of %zu", count, room);
  }
  return FindBuffer(NotNull(target, "the target"), count, "the target", ACL_ERROR_RT_PARAM_INVALID);
}

// Where the runtime has handed out both sides, it corrects the kind by itself.
void CheckKind(const Buffer& to, const Buffer& from, uint32_t kind) {
  constexpr const char* kKinds[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                    "DEVICE_TO_DEVICE"};
  if (kind > ACL_MEMCPY_INTER_DEVICE_TO_DEVICE) {
    Throw(ACL_ERROR_INVALID_PARAM, "there is no kind of copy %d", kind);
  }
  if (kind == ACL_MEMCPY_DEFAULT || (to.allocation && from.allocation)) return;
  if (kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) kind = ACL_MEMCPY_HOST_TO_DEVICE;
  kind = std::min<uint32_t>(kind, ACL_MEMCPY_DEVICE_TO_DEVICE);
  const uint32_t actual = 2 * IsOnDevice(from) + IsOnDevice(to);
  if (kind == actual) return;
  Throw(ACL_ERROR_RT_PARAM_INVALID,
        "the kind is ACL_MEMCPY_%s, but the addresses make it ACL_MEMCPY_%s; device memory comes "
        "from aclrtMalloc, and the target is the first argument",
        kKinds[kind], kKinds[actual]);
}

// The devices of a 910_93 always reach each other.
void CheckPeerAccess(const Buffer& to, const Buffer& from) {
  if (!IsOnDevice(to) || !IsOnDevice(from)) return;
  const int32_t a = from.allocation->device, b = to.allocation->device;
  if (a == b || HasPeerAccess(a, b) || HasPeerAccess(b, a)) return;
  if (from.allocation->peers & Only(b) || to.allocation->peers & Only(a)) return;
  if (TheMachine().soc.generation == Generation::k910_93) return;
  Throw(ACL_ERROR_RT_PARAM_INVALID,
        "the source is on device %d and the target on device %d; call aclrtDeviceEnablePeerAccess "
        "first",
        DeviceIdOf(a), DeviceIdOf(b));
}

// A device cannot reach ordinary memory later, so the call waits for the stream and works at once.
void PrepareToWorkAtOnce(Stream* stream) {
  if (stream && stream->Capture()) {
    Throw(ACL_ERROR_RT_PARAM_INVALID,
          "a capture cannot hold ordinary host memory; take it from aclrtMallocHost");
  }
  Graph::CheckHostMayCopy(CurrentContext());
  if (!stream) return;
  stream->Synchronize();
  ThrowIfFailed(stream->failure->Get());
}

}  // namespace

void Copy(void* target, size_t room, const void* source, size_t count, uint32_t kind,
          Stream* stream) {
  const char* function = stream ? "aclrtMemcpyAsync" : "aclrtMemcpy";
  const Buffer to = Target(target, room, count);
  const Buffer from =
      FindBuffer(NotNull(source, "the source"), count, "the source", ACL_ERROR_RT_PARAM_INVALID);
  CheckKind(to, from, kind);
  CheckPeerAccess(to, from);
  if (stream && !IsOnDevice(to) && !IsOnDevice(from)) {
    Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "no stream copies from host to host; use aclrtMemcpy");
  }
  if (stream && to.allocation && from.allocation) {
    return stream->Submit([=](Stream& running) {
      running.Use({function}, from, Access::kRead);
      running.Use({function}, to, Access::kWrite);
      std::memmove(target, source, count);
    });
  }
  PrepareToWorkAtOnce(stream);
  // Hosts upload an unchanged table before each launch, which disturbs no kernel that reads it.
  const bool changes = !IsOnDevice(to) || std::memcmp(target, source, count) != 0;
  from.UseOnHost(function, Access::kRead);
  to.UseOnHost(function, changes ? Access::kWrite : Access::kRead);
  if (changes) std::memmove(target, source, count);
}

void Fill(void* target, size_t room, int32_t value, size_t count, Stream* stream) {
  const char* function = stream ? "aclrtMemsetAsync" : "aclrtMemset";
  const Buffer to = Target(target, room, count);
  if (stream && to.allocation) {
    return stream->Submit([=](Stream& running) {
      running.Use({function}, to, Access::kWrite);
      std::memset(target, value, count);
    });
  }
  PrepareToWorkAtOnce(stream);
  to.UseOnHost(function, Access::kWrite);
  std::memset(target, value, count);
}

}  // namespace hccl_cpu
