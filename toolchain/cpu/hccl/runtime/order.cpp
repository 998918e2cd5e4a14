#include "hccl/runtime/order.h"

#include <algorithm>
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
  const size_t count = other.ticks_.size();
  if (count > ticks_.size()) ticks_.resize(count);
  for (size_t i = 0; i < count; ++i) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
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
