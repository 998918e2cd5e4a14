// Carries work that depends on peers through to its end, or to the reason why it cannot get there.
#pragma once

#include "hccl/comm/membership.h"
#include "hccl/runtime/kernel_run.h"

namespace hccl_cpu {

class SharedWork {
 public:
  // Blocks for a moment at most. After kStuck, nothing changes until the rank is woken.
  virtual Progress Advance() = 0;
  // The peers that have yet to do something for it.
  virtual Ranks Awaited() const = 0;
  // The call, for messages.
  virtual std::string Text() const = 0;

 protected:
  ~SharedWork() = default;
};

// Throws if an awaited peer is gone, if ranks wait for each other, or after `seconds` of no
// progress.
void Complete(SharedWork& work, const Membership& member, double seconds);

}  // namespace hccl_cpu
