// Finds accesses to one allocation, by different streams or by the host, that nothing orders.
//
// Whichever of the two happens later finds the other, even if it has done no harm this time.
#pragma once

#include <map>
#include <memory>

#include "hccl/base/error.h"
#include "hccl/runtime/order.h"
#include "hccl/runtime/source_place.h"
#include "isa/memory.h"

namespace hccl_cpu {

using cpu_model::Access;
using cpu_model::Range;

// A call of the library, or an instruction of a user's kernel.
struct Accessor {
  const char* what;
  SourcePlace place{};
  const char* kernel = nullptr;

  // These stay as they are for the host.
  Timeline timeline = kHost;
  aclrtStream stream = nullptr;
  int32_t device = -1;
  std::shared_ptr<FirstError> failure{};

  uint64_t tick = 0;
};

class AccessHistory {
 public:
  // `name` describes the allocation, which starts at `start`, and must outlive this.
  AccessHistory(const std::string& name, uint64_t start, int32_t device)
      : name_(name), start_(start), device_(device) {}

  // `clock` is the accessor's. A finding fails the streams of both sides.
  void Add(Accessor accessor, const VectorClock& clock, Range range, Access access);
  // The host frees the memory: all accesses must be over, and none may follow.
  void End(const char* function);

 private:
  using Record = std::shared_ptr<const Accessor>;
  struct Cell {
    Record write;
    std::vector<Record> reads;  // Since that write, the last of each timeline.
  };
  using Cells = std::map<uint64_t, Cell>;  // By first address. Each ends where the next begins.

  bool CanRace(const Accessor& earlier, const Accessor& later, const VectorClock& clock) const;
  Cells::iterator SplitAt(uint64_t address);
  void ReportRace(const Accessor& later, Access access, const Accessor& earlier,
                  Access earlierAccess, uint64_t address) const;
  void ReportUseAfterFree(const Accessor& user) const;

  const std::string& name_;
  const uint64_t start_;
  const int32_t device_;
  std::mutex mutex_;
  Cells cells_{{0, {}}};
  const char* freedBy_ = nullptr;
};

}  // namespace hccl_cpu
