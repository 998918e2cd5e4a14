#include "hccl/runtime/memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "hccl/base/error.h"
#include "isa/memory.h"

namespace hccl_cpu {
namespace {

// Small ones come from the heap, where a program's AddressSanitizer watches their ends. Large ones
// are mapped, so that they cost nothing until they are touched.
struct Allocation {
  Allocation(uint64_t bytes, Side side) : bytes(bytes), side(side) {
    if (IsMapped()) {
      start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (start != MAP_FAILED) {
        madvise(start, bytes, MADV_HUGEPAGE);
        return;
      }
    } else if (posix_memalign(&start, 512, bytes) == 0) {
      std::memset(start, 0, bytes);
      return;
    }
    Throw(ACL_ERROR_RT_MEMORY_ALLOCATION, "the machine cannot spare %lu bytes", bytes);
  }
  Allocation(const Allocation&) = delete;
  ~Allocation() { IsMapped() ? void(munmap(start, bytes)) : std::free(start); }

  bool IsMapped() const { return bytes >= 2 << 20; }

  void* start;
  const uint64_t bytes;
  const Side side;
};

struct Allocations {
  std::mutex mutex;
  std::map<void*, Hold> byStart;
};

Allocations& TheAllocations() {
  static auto* allocations = new Allocations;
  return *allocations;
}

const Allocation& Held(const Hold& hold) { return *static_cast<const Allocation*>(hold.get()); }

}  // namespace

void* Allocate(uint64_t bytes, Side side) {
  if (bytes == 0) Throw(ACL_ERROR_INVALID_PARAM, "the size is 0");
  // The device hands out whole units, and programs may count on that.
  const uint64_t rounded = cpu_model::RoundUp(bytes, cpu_model::kUnitBytes);
  const auto allocation = std::make_shared<Allocation>(std::max(bytes, rounded), side);
  const std::lock_guard lock(TheAllocations().mutex);
  TheAllocations().byStart[allocation->start] = allocation;
  return allocation->start;
}

void Free(void* memory, Side side) {
  auto& [mutex, byStart] = TheAllocations();
  const std::lock_guard lock(mutex);
  const auto found = byStart.find(memory);
  if (found == byStart.end() || Held(found->second).side != side) {
    Throw(ACL_ERROR_INVALID_PARAM, "%p is freed already, or did not come from %s", memory,
          side == Side::kDevice ? "aclrtMalloc" : "aclrtMallocHost");
  }
  byStart.erase(found);
}

Hold HoldBuffer(const void* buffer, uint64_t bytes, const char* name, int code) {
  auto& [mutex, byStart] = TheAllocations();
  const std::lock_guard lock(mutex);
  const auto next = byStart.upper_bound(const_cast<void*>(buffer));
  if (next == byStart.begin()) return nullptr;
  const Hold& hold = std::prev(next)->second;
  const uint64_t offset = uint64_t(buffer) - uint64_t(Held(hold).start);
  if (offset >= Held(hold).bytes) return nullptr;
  if (const uint64_t room = Held(hold).bytes - offset; bytes > room) {
    Throw(code, "%s needs %lu bytes, but its allocation ends after %lu", name, bytes, room);
  }
  return hold;
}

}  // namespace hccl_cpu
