#include "cost/counts.h"

namespace cost {
namespace {

uint32_t LongestChain(const Graph& tasks, const std::vector<TaskId>& order) {
  struct Hops {
    uint32_t before, visible, complete;
  };
  std::vector<Hops> hops(tasks.size());
  uint32_t longest = 0;
  for (const TaskId id : order) {
    const Task& task = tasks[id];
    // A pipe sends one transfer after another without waiting for the answer.
    const Hops earlier = task.previous == kNoTask ? Hops{} : hops[task.previous];
    uint32_t before = earlier.before;
    for (const auto& [needed, stage] : task.after) {
      const Hops& theirs = hops[needed];
      before = std::max(before, stage == Stage::kVisible ? theirs.visible : theirs.complete);
    }
    const uint32_t own = before + task.IsRemote();
    hops[id] = {before, own, std::max(own, earlier.complete)};
    longest = std::max(longest, own);
  }
  return longest;
}

}  // namespace

Counts Count(const Graph& tasks, const std::vector<TaskId>& order) {
  Counts counts;
  counts.hops = LongestChain(tasks, order);
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> signals, polled;  // By rank and block.
  for (const Task& task : tasks) {
    const std::pair block(task.by.rank, task.by.block);
    if (task.role == Task::Role::kPoll) {
      counts.blockPolledBytes = std::max(counts.blockPolledBytes, polled[block] += task.amount);
    }
    if (task.role == Task::Role::kSignal) {
      counts.signals += 1;
      counts.blockSignals = std::max(counts.blockSignals, ++signals[block]);
    }
    const bool isPoll = task.role == Task::Role::kPoll || task.role == Task::Role::kFailedPoll;
    if (isPoll || task.kind == Task::Kind::kScalar) continue;
    counts.pipeBytes[Index(task.by.pipe)] += task.amount;
    if (task.IsTransfer()) counts.movedBytes += task.amount;
    if (task.IsRemote()) counts.linkBytes[{task.Sender(), task.Receiver()}] += task.amount;
  }
  return counts;
}

}  // namespace cost
