#include "hccl/runtime/order.h"

#include <mutex>

namespace hccl_cpu {
namespace {

struct Timelines {
  std::mutex mutex;
  VectorClock host;
  Timeline last = kHostThroughPeers;
  std::vector<Timeline> released;
};

Timelines& TheTimelines() {
  static auto* timelines = new Timelines;
  return *timelines;
}

}  // namespace

void VectorClock::Set(Timeline timeline, uint64_t tick) {
  if (timeline >= ticks_.size()) ticks_.resize(timeline + 1);
  ticks_[timeline] = tick;
}

void VectorClock::Join(const VectorClock& other) {
  for (Timeline timeline = other.ticks_.size(); timeline-- > 0;) {
    if (other[timeline] > (*this)[timeline]) Set(timeline, other[timeline]);
  }
}

Timeline NewTimeline() {
  auto& [mutex, host, last, released] = TheTimelines();
  const std::lock_guard lock(mutex);
  if (released.empty()) return ++last;
  const Timeline timeline = released.back();
  released.pop_back();
  return timeline;
}

void ReleaseTimeline(Timeline timeline) {
  const std::lock_guard lock(TheTimelines().mutex);
  TheTimelines().released.push_back(timeline);
}

VectorClock HostClock() {
  const std::lock_guard lock(TheTimelines().mutex);
  return TheTimelines().host;
}

VectorClock TickHost() {
  const std::lock_guard lock(TheTimelines().mutex);
  TheTimelines().host.Tick(kHost);
  return TheTimelines().host;
}

void HostHasAwaited(const VectorClock& clock) {
  const std::lock_guard lock(TheTimelines().mutex);
  TheTimelines().host.Join(clock);
}

}  // namespace hccl_cpu
