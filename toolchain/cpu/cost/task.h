// A run as a graph of tasks, which says what waits for what and holds nothing of the schedule.
#pragma once

#include <vector>

#include "isa/finding.h"

namespace cost {

using TaskId = uint32_t;
constexpr TaskId kNoTask = ~0u;

// A pipe takes its next task once this one is sent. A write is then on its way to memory, where it
// becomes visible, and it is complete when the answer is back.
enum class Stage : uint8_t { kSent, kVisible, kComplete };

struct Dependency {
  TaskId task;
  Stage stage;
};

struct Task {
  enum class Kind : uint8_t { kLaunch, kScalar, kVector, kRead, kWrite };
  enum class Role : uint8_t {
    kWork,
    kSignal,      // A small write that another core's scalar unit looks at.
    kPoll,        // The read that finds such a write.
    kFailedPoll,  // Part of an earlier try. Their number depends on the schedule, so they are free.
  };

  cpu_model::Instruction by;
  Kind kind;
  Role role = Role::kWork;
  uint64_t amount = 0;        // Bytes, or the instructions of a scalar task.
  uint32_t owner = by.rank;   // The rank whose memory it reads or writes.
  TaskId previous = kNoTask;  // In its pipe, which completes its tasks in order.
  std::vector<Dependency> after = {};

  bool IsTransfer() const { return kind == Kind::kRead || kind == Kind::kWrite; }
  bool IsRemote() const { return owner != by.rank && role != Role::kFailedPoll; }
  uint32_t Sender() const { return kind == Kind::kRead ? owner : by.rank; }
  uint32_t Receiver() const { return kind == Kind::kRead ? by.rank : owner; }
};

using Graph = std::vector<Task>;

}  // namespace cost
