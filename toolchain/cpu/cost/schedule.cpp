#include "cost/schedule.h"

#include <queue>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace cost {

// Memories, ports and links serve transfers one at a time, in the order in which they start.
class Schedule::Queues {
 public:
  enum Kind : uint64_t { kMemory, kOutgoing, kIncoming, kLink };

  // Returns when the transfer has passed.
  double Pass(Kind kind, uint64_t rank, uint64_t peer, double start, double time) {
    double& free = free_[kind << 48 | rank << 24 | peer];
    return free = std::max(free, start) + time;
  }

 private:
  std::unordered_map<uint64_t, double> free_;
};

Schedule::Schedule(const Graph& tasks, const Costs& costs)
    : tasks_(tasks), costs_(costs), timings_(tasks.size()) {
  // Each task's followers form a list, and all lists share one array: a run has millions of tasks.
  struct Follower {
    Dependency waiting;
    uint32_t next;
  };
  constexpr uint32_t kEnd = ~0u;
  std::vector<Follower> followers;
  std::vector<uint32_t> firstFollower(tasks.size(), kEnd);
  const auto follow = [&](TaskId needed, Dependency waiting) {
    followers.push_back({waiting, std::exchange(firstFollower[needed], followers.size())});
  };
  std::vector<uint32_t> unmet(tasks.size());
  // Of two that start together the lower rank and block goes first, whichever ran first.
  using Start = std::tuple<double, uint32_t, uint32_t, TaskId>;
  std::priority_queue<Start, std::vector<Start>, std::greater<>> ready;
  const auto release = [&](TaskId id) {
    ready.emplace(timings_[id].start, tasks[id].by.rank, tasks[id].by.block, id);
  };

  for (TaskId id = 0; id < tasks.size(); ++id) {
    const Task& task = tasks[id];
    for (const auto& [needed, stage] : task.after) follow(needed, {id, stage});
    if (task.previous != kNoTask) follow(task.previous, {id, Stage::kSent});
    unmet[id] = task.after.size() + (task.previous != kNoTask);
    if (unmet[id] == 0) release(id);
  }
  for (Queues queues; !ready.empty();) {
    const TaskId id = std::get<3>(ready.top());
    ready.pop();
    Run(id, queues);
    for (uint32_t each = firstFollower[id]; each != kEnd; each = followers[each].next) {
      const auto [follower, stage] = followers[each].waiting;
      Timing& timing = timings_[follower];
      if (timings_[id].At(stage) >= timing.start) {
        timing.start = timings_[id].At(stage);
        timing.waited = {id, stage};
      }
      if (--unmet[follower] == 0) release(follower);
    }
  }
  if (order_.size() < tasks.size()) throw std::logic_error("the tasks of the run form a cycle");
}

void Schedule::Run(TaskId id, Queues& queues) {
  const Task& task = tasks_[id];
  Timing& timing = timings_[id];
  const double start = timing.start;
  const double amount = task.role == Task::Role::kFailedPoll ? 0 : task.amount;
  double sent = start;
  const auto takeUntil = [&](double time, Cause cause) {
    if (time <= sent) return;
    sent = time;
    timing.limit = cause;
  };

  if (task.kind == Task::Kind::kLaunch) takeUntil(start + costs_.launch, Cause::kLaunch);
  if (task.kind == Task::Kind::kScalar) {
    takeUntil(start + amount * costs_.instruction, Cause::kScalarUnit);
  }
  if (task.kind == Task::Kind::kVector) {
    takeUntil(start + amount / costs_.vectorRate, Cause::kVectorUnit);
  }
  if (task.IsTransfer()) takeUntil(start + amount / costs_.coreRate, Cause::kCopyEngine);
  // Real links interleave packets, so a flag does not wait for whole tiles that are ahead of it.
  if (task.IsTransfer() && task.role == Task::Role::kWork) {
    takeUntil(queues.Pass(Queues::kMemory, task.owner, 0, start, amount / costs_.memoryRate),
              Cause::kMemoryBandwidth);
    if (task.IsRemote()) {
      const uint32_t from = task.Sender(), to = task.Receiver();
      takeUntil(std::max({queues.Pass(Queues::kLink, from, to, start, amount / costs_.linkRate),
                          queues.Pass(Queues::kOutgoing, from, 0, start, amount / costs_.portRate),
                          queues.Pass(Queues::kIncoming, to, 0, start, amount / costs_.portRate)}),
                Cause::kLinkBandwidth);
    }
  }

  const double earlier = task.previous == kNoTask ? 0 : Of(task.previous).At(Stage::kComplete);
  const double inMemory = sent + MemoryLatency(task);
  timing.reached = {sent, inMemory + LinkLatency(task, Stage::kVisible),
                    std::max(inMemory + LinkLatency(task, Stage::kComplete), earlier)};
  if (timing.At(Stage::kComplete) >= Duration()) last_ = id;
  order_.push_back(id);
}

double Schedule::MemoryLatency(const Task& task) const {
  return task.IsTransfer() && task.role != Task::Role::kFailedPoll ? costs_.memoryLatency : 0;
}

double Schedule::LinkLatency(const Task& task, Stage stage) const {
  return task.IsRemote() ? costs_.linkLatency * (stage == Stage::kComplete ? 2 : 1) : 0;
}

std::vector<Schedule::Delay> Schedule::CriticalPath() const {
  std::vector<Delay> path;
  for (Dependency at{last_, Stage::kComplete}; at.task != kNoTask;) {
    const Task& task = tasks_[at.task];
    const Timing& timing = Of(at.task);
    if (at.stage == Stage::kComplete && task.previous != kNoTask &&
        Of(task.previous).At(at.stage) == timing.At(at.stage)) {
      at.task = task.previous;
      continue;
    }
    if (at.stage != Stage::kSent) {
      path.push_back({at.task, Cause::kLinkLatency, LinkLatency(task, at.stage)});
      path.push_back({at.task, Cause::kMemoryLatency, MemoryLatency(task)});
    }
    path.push_back({at.task, timing.limit, timing.At(Stage::kSent) - timing.start});
    at = timing.waited;
  }
  return path;
}

}  // namespace cost
