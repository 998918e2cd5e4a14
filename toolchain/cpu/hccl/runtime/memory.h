// The memory that the library has handed out, and which device may reach which.
#pragma once

#include <atomic>

#include "hccl/runtime/stream_races.h"

namespace hccl_cpu {

// A set of devices, one bit each.
using Devices = uint64_t;

enum class MemoryKind {
  kDevice,   // From aclrtMalloc.
  kPinned,   // From aclrtMallocHost.
  kLibrary,  // The library's to free: a communicator's buffer or context.
};

constexpr int32_t kOnHost = -1;

struct Allocation {
  bool IsOnDevice() const { return device != kOnHost; }

  const Range range;
  const MemoryKind kind;
  const int32_t device;  // Or kOnHost.
  const std::string name;
  const std::shared_ptr<void> pages;  // Keeps the range mapped.

  std::atomic<Devices> peers{0};       // Those whose kernels a channel lets in.
  std::atomic<bool> isExposed{false};  // To ranks in other processes.
  std::atomic<int> sharedId{-1};       // By which those attach it.
  std::atomic<bool> isFreed{false};
  const std::string fullName =
      (IsOnDevice() ? Format("device %d's ", device) : "the host's ") + name;
  AccessHistory history{fullName, range.begin, device};
};

// Queued work keeps its allocation mapped, even if the program frees it too early.
struct Buffer {
  // Each checks that nothing else can be using the bytes. The clock is the accessor's.
  void Use(const Accessor& accessor, const VectorClock& clock, Access access) const;
  void UseOnHost(const char* function, Access access) const;

  Range range{};
  std::shared_ptr<Allocation> allocation{};  // Null for the program's ordinary memory.
};

// Without a name it gets a number. Memory on a device holds a pattern at first, since an NPU leaves
// whatever was there.
std::shared_ptr<Allocation> Allocate(uint64_t bytes, MemoryKind kind, int32_t device,
                                     std::string name = "");
// Lists memory of the library's that is mapped already.
std::shared_ptr<Allocation> Adopt(Range range, int32_t device, std::string name,
                                  std::shared_ptr<void> pages);

// `function` is the call that does it.
void Free(void* start, MemoryKind kind, const char* function);
void Release(Allocation& allocation, const char* function);
void FreeAllOf(int32_t device, const char* function);
// For memory that goes once the work that needs it is over, so that there is nothing to check.
void Unlist(const Allocation& allocation);

// Throws `code` if the bytes start in an allocation that is freed, or run past its end.
Buffer FindBuffer(const void* start, uint64_t bytes, const char* name, int code);

void SetPeerAccess(int32_t device, int32_t peer, bool isEnabled);
bool HasPeerAccess(int32_t device, int32_t peer);
// What a kernel on the device may touch.
std::vector<std::shared_ptr<Allocation>> ReachableFrom(int32_t device);

}  // namespace hccl_cpu
