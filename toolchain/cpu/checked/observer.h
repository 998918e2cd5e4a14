// What a check, or anything else that follows a run, is told of each block.
#pragma once

#include "checked/order.h"
#include "isa/finding.h"
#include "isa/memory.h"

namespace cpu_model {

class CheckedCore;

// The longest write that can be a flag. Most are one unit long, but some kernels pad them to this.
constexpr uint64_t kFlagBytes = 128;

// When a line came into a core's scalar cache.
struct LineFill {
  Instruction by;
  Release known;  // With all that the core itself had issued.
};

constexpr const char* kStaleLine =
    "the value has changed since its line was cached; DataCacheCleanAndInvalid must come before "
    "this read";

struct GlobalAccess {
  enum class Route : uint8_t {
    kCopyEngine,  // A load also writes the local buffer, at `bytes`.
    kCache,       // The scalar unit, through its cache, and within one line.
    kWriteBack,   // From that cache to memory.
    kPastCache,
    kAgent,  // The host or a network card.
  };

  Range Local() const { return Range::At(bytes, range.Bytes()); }

  const Instruction& by;  // For a write-back, the last write to the line.
  Route route;
  Access access;
  Range range;
  uint8_t* bytes;  // Where a read has put them, or what a write is about to put in the range.
  bool isAtomic = false;
  const LineFill* fill = nullptr;  // For the two routes of the cache.
  bool isRepeat = false;           // The scalar unit has read these bytes since that fill.
  bool isDirect = false;           // The kernel's code reads the memory itself.
};

// Each is called on the block's own stack. `core.current` is the instruction at work.
class Observer {
 public:
  virtual void OnIssue(const CheckedCore& /*core*/) {}
  virtual void OnLocalAccess(const CheckedCore& /*core*/, Range /*range*/, Access /*access*/) {}
  virtual void OnGlobalAccess(const CheckedCore& /*core*/, const GlobalAccess& /*access*/) {}
  // The pipe waits until these instructions of its own core are complete.
  virtual void OnAwait(const CheckedCore& /*core*/, Pipe /*pipe*/, const Clock& /*finished*/) {}
  // At a barrier between blocks, once these instructions of the core are complete.
  virtual void OnArrive(const CheckedCore& /*core*/, uint32_t /*barrier*/,
                        const Clock& /*finished*/) {}
  virtual void OnDepart(const CheckedCore& /*core*/, uint32_t /*barrier*/, uint32_t /*blocks*/) {}
  virtual void OnEnd(const CheckedCore& /*core*/) {}

 protected:
  ~Observer() = default;
};

}  // namespace cpu_model
