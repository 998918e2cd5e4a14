// What a check, or anything else that follows a run, is told of each block.
#pragma once

#include "isa/clock.h"
#include "isa/finding.h"
#include "isa/memory.h"

namespace cpu_model {

class CheckedCore;

struct GlobalAccess {
  enum class Route : uint8_t {
    kCopyEngine,
    kCache,      // The scalar unit, through its cache.
    kWriteBack,  // From that cache to memory.
    kPastCache,
    kAgent,  // The host or a network card.
  };

  const Instruction& by;  // For a write-back, the last write to the line.
  Route route;
  Access access;
  Range range;
  uint8_t* bytes;  // Where a read has put them, or what a write is about to put in the range.
  bool isAtomic = false;
};

// Each is called on the block's own stack. `core.current` is the instruction at work.
class Observer {
 public:
  virtual void OnIssue(const CheckedCore& /*core*/) {}
  virtual void OnLocalAccess(const CheckedCore& /*core*/, Range /*range*/, Access /*access*/) {}
  virtual void OnGlobalAccess(const CheckedCore& /*core*/, const GlobalAccess& /*access*/) {}
  // The pipe waits until these instructions of its own core are complete.
  virtual void OnAwait(const CheckedCore& /*core*/, Pipe /*pipe*/, const Clock& /*finished*/) {}
  virtual void OnEnd(const CheckedCore& /*core*/) {}

 protected:
  ~Observer() = default;
};

}  // namespace cpu_model
