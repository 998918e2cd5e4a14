// The order that streams, events and synchronises establish, as vector clocks.
//
// All threads of the process count as one host, since their own locks and joins cannot be seen:
// what one has waited for comes before whatever any of them does afterwards.
#pragma once

#include <cstdint>
#include <vector>

namespace hccl_cpu {

// Steps that follow each other: the host's, a stream's, or those of a queue of the checked machine.
using Timeline = uint32_t;
constexpr Timeline kHost = 0;
// The host's steps as far as a stream has learnt of them from other ranks, through a collective. A
// thread that happens to be late would hide what a rank has failed to wait for on its own device,
// so these count only for the memory of other devices.
constexpr Timeline kHostThroughPeers = 1;

// For each timeline, how many of its steps are known to be over.
class VectorClock {
 public:
  uint64_t operator[](Timeline timeline) const {
    return timeline < ticks_.size() ? ticks_[timeline] : 0;
  }
  void Set(Timeline timeline, uint64_t tick);
  void Tick(Timeline timeline) { Set(timeline, (*this)[timeline] + 1); }
  void Join(const VectorClock& other);

 private:
  std::vector<uint64_t> ticks_;
};

// Its steps count on from HostClock(), since an earlier stream may have had it.
Timeline NewTimeline();
// The host must have waited for all of its steps.
void ReleaseTimeline(Timeline timeline);

VectorClock HostClock();
// Begins a step of the host's own, and returns its clock.
VectorClock TickHost();
void HostHasAwaited(const VectorClock& clock);

}  // namespace hccl_cpu
