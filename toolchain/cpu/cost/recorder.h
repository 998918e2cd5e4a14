// The observer that turns a run into a graph of tasks.
#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "checked/observer.h"
#include "cost/task.h"
#include "isa/barriers.h"

namespace cost {

// Each rank must have one stream.
class Recorder final : public cpu_model::Observer {
 public:
  using Access = cpu_model::Access;
  using Clock = cpu_model::Clock;
  using Core = cpu_model::CheckedCore;
  using GlobalAccess = cpu_model::GlobalAccess;
  using Pipe = cpu_model::Pipe;
  using Range = cpu_model::Range;

  void OnIssue(const Core& core) override;
  void OnLocalAccess(const Core& core, Range range, Access access) override;
  void OnGlobalAccess(const Core& core, const GlobalAccess& access) override;
  void OnAwait(const Core& core, Pipe pipe, const Clock& finished) override;
  void OnArrive(const Core& core, uint32_t barrier, const Clock& finished) override;
  void OnDepart(const Core& core, uint32_t barrier, uint32_t blocks) override;
  void OnEnd(const Core& core) override;

  const Graph& Tasks() const { return tasks_; }

 private:
  using Dependencies = std::vector<Dependency>;

  // A small write that a load has brought into the local buffer. The load waits for it only if the
  // block then uses those bytes: a load of many flags may bring one that is not needed yet.
  struct LoadedWrite {
    Range local;
    TaskId write;
    TaskId load;
  };

  struct Block {
    std::vector<TaskId> tasks;
    std::array<std::vector<TaskId>, cpu_model::kPipes>
        instructions;                                     // By their number in the pipe.
    std::array<Dependencies, cpu_model::kPipes> awaited;  // By each pipe's next task.
    TaskId scalar = kNoTask;
    bool isScalarOpen =
        false;                 // Nothing waits for that task yet, so it can take more instructions.
    uint64_t vectorReads = 0;  // Bytes, by the current instruction.
    uint64_t vectorWrites = 0;
    std::multimap<uint64_t, LoadedWrite> loaded;    // By local address.
    std::unordered_map<uint64_t, TaskId> readsAt;   // By address, since the block last wrote.
    std::unordered_map<TaskId, TaskId> repeatedBy;  // For a read, the next of the same memory.
  };

  struct Stream {
    TaskId launch = kNoTask;
    uint32_t unfinished = 0;
    Dependencies ended;
    cpu_model::Barriers<Dependencies> barriers;
  };

  struct SmallWrite {
    uint64_t end;
    std::vector<TaskId> tasks;  // Several if they accumulate.
  };

  Block& BlockOf(const Core& core);
  TaskId Add(Block& block, Task task);
  // The task that takes the scalar unit's next instruction.
  Task& OpenScalar(Block& block, const Core& core);
  TaskId Transfer(Block& block, const Core& core, Task::Kind kind, uint32_t owner);
  void NoteRead(Block& block, TaskId read, const GlobalAccess& access);
  void NoteWrite(Block& block, TaskId write, const GlobalAccess& access);
  void UseLoaded(Block& block, Range local, Access access, Pipe pipe);
  void WaitFor(TaskId write, TaskId read, Pipe user);
  void MarkFailedPolls(const Block& block);
  uint32_t OwnerOf(uint64_t address, uint32_t otherwise) const;
  static Dependencies Finished(const Block& block, const Clock& clock);

  Graph tasks_;
  std::unordered_map<const Core*, Block> blocks_;
  std::unordered_map<uint32_t, Stream> streams_;  // By rank.
  std::map<uint64_t, cpu_model::Grant> memory_;   // By address.
  std::map<uint64_t, SmallWrite> smallWrites_;    // By address.
};

}  // namespace cost
