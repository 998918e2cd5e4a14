// Estimates when each task would run on a device, from pipes that overlap and links that are
// shared.
#pragma once

#include <array>

#include "cost/task.h"

namespace cost {

// Times are in nanoseconds, and rates in bytes per nanosecond, which is GB/s.
struct Costs {
  double launch;
  double instruction;
  double memoryLatency;
  double linkLatency;  // One way.
  double vectorRate;
  double coreRate;    // Of one copy engine.
  double memoryRate;  // Of a rank's memory.
  double linkRate;    // From one rank to one other.
  double portRate;    // From a rank to all others, and the same again towards it.
};

// What time is spent on. hccl_build/sim/profiles.py names them in this order.
enum class Cause : uint8_t {
  kLaunch,
  kScalarUnit,
  kVectorUnit,
  kCopyEngine,
  kMemoryBandwidth,
  kLinkBandwidth,
  kMemoryLatency,
  kLinkLatency,
};
constexpr size_t kCauses = 8;

class Schedule {
 public:
  struct Timing {
    double start = 0;
    std::array<double, 3> reached = {};           // By stage.
    Dependency waited = {kNoTask, Stage::kSent};  // The last thing that it needed to start.
    Cause limit = Cause::kLaunch;                 // Of how soon it was sent.

    double At(Stage stage) const { return reached[static_cast<size_t>(stage)]; }
  };

  // One stretch of the chain of tasks that decides when the run ends.
  struct Delay {
    TaskId task;
    Cause cause;
    double time;
  };

  Schedule(const Graph& tasks, const Costs& costs);

  const Timing& Of(TaskId task) const { return timings_[task]; }
  // Each task comes after all that it depends on.
  const std::vector<TaskId>& Order() const { return order_; }
  double Duration() const { return last_ == kNoTask ? 0 : Of(last_).At(Stage::kComplete); }
  // From the end backwards. The times add up to the duration.
  std::vector<Delay> CriticalPath() const;

 private:
  class Queues;

  void Run(TaskId id, Queues& queues);
  double MemoryLatency(const Task& task) const;
  double LinkLatency(const Task& task, Stage stage) const;

  const Graph& tasks_;
  const Costs costs_;
  std::vector<Timing> timings_;
  std::vector<TaskId> order_;
  TaskId last_ = kNoTask;
};

}  // namespace cost
