#include "hccl/runtime/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <list>

#include "hccl/base/environment.h"

namespace hccl_cpu {
namespace {

constexpr int kFreshByte = 0xCD;

struct Allocations {
  std::mutex mutex;
  std::map<uint64_t, std::shared_ptr<Allocation>> byStart;
  // The latest that were freed stay listed, so that their addresses do not come again at once.
  std::list<Range> freed;
  uint64_t freedBytes = 0;
  uint64_t made[kMostDevices + 1] = {};  // The host's first.
  std::atomic<Devices> peerAccess[kMostDevices] = {};
};

Allocations& TheAllocations() {
  static auto* allocations = new Allocations;
  return *allocations;
}

// A file of fresh bytes. Mapped privately, it fills memory without using any.
constexpr uint64_t kPatternBytes = 16 << 20;
int PatternFile() {
  static const int file = [] {
    const int made = memfd_create("hccl-fresh-memory", MFD_CLOEXEC);
    const std::string pattern(kPatternBytes, char(kFreshByte));
    if (write(made, pattern.data(), kPatternBytes) == kPatternBytes) return made;
    ThrowSystemError(ACL_ERROR_RT_MEMORY_ALLOCATION, "cannot make a file in memory");
  }();
  return file;
}

// Filled pages are faster to use, but programs also reserve pools that they barely touch.
void FillWithPattern(Range range) {
  constexpr uint64_t kMostFilledBytes = 256 << 20;
  if (range.Bytes() <= kMostFilledBytes) {
    std::memset(range.Data(), kFreshByte, range.Bytes());
    return;
  }
  for (uint64_t at = 0; at < range.Bytes(); at += kPatternBytes) {
    if (mmap(range.Data() + at, std::min(kPatternBytes, range.Bytes() - at), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED, PatternFile(), 0) == MAP_FAILED) {
      ThrowSystemError(ACL_ERROR_RT_MEMORY_ALLOCATION, "cannot map the memory");
    }
  }
}

std::shared_ptr<Allocation> List(Allocation* made) {
  const std::shared_ptr<Allocation> allocation(made);
  const std::lock_guard lock(TheAllocations().mutex);
  return TheAllocations().byStart[allocation->range.begin] = allocation;
}

std::string NextName(int32_t device) {
  const std::lock_guard lock(TheAllocations().mutex);
  return Format("allocation %lu", ++TheAllocations().made[device + 1]);
}

void Quarantine(Range range) {
  constexpr uint64_t kMostRanges = 256, kMostBytes = 1 << 30;
  Allocations& all = TheAllocations();
  const std::lock_guard lock(all.mutex);
  while (!all.freed.empty() && (all.freed.size() >= kMostRanges || all.freedBytes > kMostBytes)) {
    all.byStart.erase(all.freed.front().begin);
    all.freedBytes -= all.freed.front().Bytes();
    all.freed.pop_front();
  }
  all.freed.push_back(range);
  all.freedBytes += range.Bytes();
}

}  // namespace

void Buffer::Use(const Accessor& accessor, const VectorClock& clock, Access access) const {
  if (allocation && range.Bytes() > 0) allocation->history.Add(accessor, clock, range, access);
}

void Buffer::UseOnHost(const char* function, Access access) const {
  if (allocation) Use({function}, TickHost(), access);
}

std::shared_ptr<Allocation> Allocate(uint64_t bytes, MemoryKind kind, int32_t device,
                                     std::string name) {
  if (bytes == 0) Throw(ACL_ERROR_INVALID_PARAM, "the size is 0");
  // The device hands out whole units, and programs may count on that.
  const uint64_t usable = std::max(bytes, cpu_model::RoundUp(bytes, cpu_model::kUnitBytes));
  void* start = mmap(nullptr, usable, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) {
    Throw(ACL_ERROR_RT_MEMORY_ALLOCATION, "this machine cannot allocate %lu bytes", bytes);
  }
  const std::shared_ptr<void> pages(start, [usable](void* it) { munmap(it, usable); });
  const Range range = Range::At(start, usable);
  if (usable >= 2 << 20) madvise(start, usable, MADV_HUGEPAGE);
  if (device != kOnHost) FillWithPattern(range);
  if (name.empty()) name = NextName(device);
  return List(new Allocation{range, kind, device, std::move(name), pages});
}

std::shared_ptr<Allocation> Adopt(Range range, int32_t device, std::string name,
                                  std::shared_ptr<void> pages) {
  return List(new Allocation{range, MemoryKind::kLibrary, device, std::move(name), pages});
}

void Free(void* start, MemoryKind kind, const char* function) {
  const auto allocation = FindBuffer(start, 0, "the memory", ACL_ERROR_INVALID_PARAM).allocation;
  if (!allocation || allocation->range.Data() != start || allocation->kind != kind) {
    Throw(ACL_ERROR_INVALID_PARAM, "%p is freed already, or did not come from %s", start,
          kind == MemoryKind::kDevice ? "aclrtMalloc" : "aclrtMallocHost");
  }
  Release(*allocation, function);
}

void Release(Allocation& allocation, const char* function) {
  if (allocation.isFreed.exchange(true)) return;
  allocation.history.End(function);
  if (allocation.isExposed) return Unlist(allocation);
  madvise(allocation.range.Data(), allocation.range.Bytes(), MADV_DONTNEED);
  Quarantine(allocation.range);
}

void Unlist(const Allocation& allocation) {
  const std::lock_guard lock(TheAllocations().mutex);
  TheAllocations().byStart.erase(allocation.range.begin);
}

void FreeAllOf(int32_t device, const char* function) {
  TheAllocations().peerAccess[device] = 0;
  for (const std::shared_ptr<Allocation>& allocation : ReachableFrom(device)) {
    if (allocation->device != device || allocation->kind != MemoryKind::kDevice) continue;
    Release(*allocation, function);
  }
}

Buffer FindBuffer(const void* start, uint64_t bytes, const char* name, int code) {
  const Range range = Range::At(start, bytes);
  Allocations& all = TheAllocations();
  const std::lock_guard lock(all.mutex);
  const auto next = all.byStart.upper_bound(range.begin);
  if (next == all.byStart.begin()) return {range};
  const std::shared_ptr<Allocation>& allocation = std::prev(next)->second;
  if (range.begin >= allocation->range.end) return {range};
  if (allocation->isFreed) {
    Throw(code, "%s is in %s, which is freed already, by itself or by a reset of its device", name,
          allocation->fullName.c_str());
  }
  if (const uint64_t room = allocation->range.end - range.begin; bytes > room) {
    Throw(code, "%s needs %lu bytes, but its allocation ends after %lu", name, bytes, room);
  }
  return {range, allocation};
}

void SetPeerAccess(int32_t device, int32_t peer, bool isEnabled) {
  std::atomic<Devices>& peers = TheAllocations().peerAccess[device];
  isEnabled ? peers |= Only(peer) : peers &= ~Only(peer);
}

bool HasPeerAccess(int32_t device, int32_t peer) {
  return TheAllocations().peerAccess[device] & Only(peer);
}

std::vector<std::shared_ptr<Allocation>> ReachableFrom(int32_t device) {
  std::vector<std::shared_ptr<Allocation>> reachable;
  const std::lock_guard lock(TheAllocations().mutex);
  for (const auto& [start, allocation] : TheAllocations().byStart) {
    if (allocation->isFreed || !allocation->IsOnDevice()) continue;
    if (allocation->device == device || allocation->peers & Only(device) ||
        HasPeerAccess(device, allocation->device)) {
      reachable.push_back(allocation);
    }
  }
  return reachable;
}

}  // namespace hccl_cpu
