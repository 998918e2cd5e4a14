#include "cost/recorder.h"

#include <unordered_set>

#include "checked/core.h"

namespace cost {

using cpu_model::Index;
using cpu_model::kUnitBytes;

void Recorder::OnIssue(const Core& core) {
  Block& block = BlockOf(core);
  OpenScalar(block, core).amount += 1;
  const Pipe pipe = core.current.pipe;
  if (pipe == Pipe::kScalar) return;

  // It becomes a transfer at its first access to global memory.
  Task task{core.current, Task::Kind::kVector};
  std::vector<TaskId>& earlier = block.instructions[Index(pipe)];
  if (!earlier.empty()) task.previous = earlier.back();
  task.after = std::exchange(block.awaited[Index(pipe)], {});
  task.after.push_back({block.scalar, Stage::kComplete});
  earlier.push_back(Add(block, std::move(task)));
  block.isScalarOpen = false;
  block.vectorReads = block.vectorWrites = 0;
}

void Recorder::OnLocalAccess(const Core& core, Range range, Access access) {
  Block& block = BlockOf(core);
  UseLoaded(block, range, access, core.current.pipe);
  if (core.current.pipe != Pipe::kVector) return;
  (access == Access::kRead ? block.vectorReads : block.vectorWrites) += range.Bytes();
  // In one cycle the unit reads two operands and writes one.
  tasks_[block.instructions[Index(Pipe::kVector)].back()].amount =
      std::max(block.vectorReads / 2, block.vectorWrites);
}

void Recorder::OnGlobalAccess(const Core& core, const GlobalAccess& access) {
  const bool isRead = access.access == Access::kRead;
  // The cache reaches memory only to fill a line for a read, and to write one back.
  const bool isCached = access.route == GlobalAccess::Route::kCache;
  if (isCached && (!isRead || access.fill->by.tick != core.current.tick)) return;
  Block& block = BlockOf(core);
  const uint32_t owner = OwnerOf(access.range.begin, core.current.rank);
  const TaskId task = Transfer(block, core, isRead ? Task::Kind::kRead : Task::Kind::kWrite, owner);
  tasks_[task].amount += access.range.Bytes();
  if (isRead) {
    NoteRead(block, task, access);
  } else {
    NoteWrite(block, task, access);
  }
}

void Recorder::OnAwait(const Core& core, Pipe pipe, const Clock& finished) {
  Block& block = BlockOf(core);
  Dependencies& awaited = block.awaited[Index(pipe)];
  for (const Dependency& each : Finished(block, finished)) awaited.push_back(each);
}

void Recorder::OnArrive(const Core& core, uint32_t barrier, const Clock& finished) {
  Block& block = BlockOf(core);
  OpenScalar(block, core);
  block.isScalarOpen = false;
  block.readsAt.clear();
  Dependencies arrival = Finished(block, finished);
  arrival.push_back({block.scalar, Stage::kComplete});
  streams_[core.current.rank].barriers.Arrive(barrier, core.current.block, std::move(arrival));
}

void Recorder::OnDepart(const Core& core, uint32_t barrier, uint32_t blocks) {
  Dependencies& awaited = BlockOf(core).awaited[Index(Pipe::kScalar)];
  auto& barriers = streams_[core.current.rank].barriers;
  for (const Dependencies& arrival : barriers.Depart(barrier, core.current.block, blocks)) {
    awaited.insert(awaited.end(), arrival.begin(), arrival.end());
  }
}

void Recorder::OnEnd(const Core& core) {
  Block& block = BlockOf(core);
  OpenScalar(block, core);
  MarkFailedPolls(block);
  Stream& stream = streams_[core.current.rank];
  stream.ended.push_back({block.scalar, Stage::kComplete});
  --stream.unfinished;
  blocks_.erase(&core);
}

Recorder::Block& Recorder::BlockOf(const Core& core) {
  const auto [entry, isNew] = blocks_.try_emplace(&core);
  if (!isNew) return entry->second;
  Stream& stream = streams_[core.current.rank];
  if (stream.unfinished == 0) {
    Task launch{core.current, Task::Kind::kLaunch};
    launch.by.what = "the launch";
    launch.by.site = {};
    launch.by.pipe = Pipe::kScalar;
    launch.after = std::move(stream.ended);
    stream = {static_cast<TaskId>(tasks_.size()),
              core.launch.blocks + (core.launch.companion ? 1 : 0),
              {},
              {}};
    tasks_.push_back(std::move(launch));
    for (const cpu_model::Grant& grant : core.launch.grants) {
      const auto [known, isFirst] = memory_.emplace(grant.range.begin, grant);
      if (!isFirst && known->second.range.end < grant.range.end) known->second = grant;
    }
  }
  entry->second.scalar = stream.launch;
  return entry->second;
}

TaskId Recorder::Add(Block& block, Task task) {
  block.tasks.push_back(tasks_.size());
  tasks_.push_back(std::move(task));
  return block.tasks.back();
}

Task& Recorder::OpenScalar(Block& block, const Core& core) {
  Dependencies& awaited = block.awaited[Index(Pipe::kScalar)];
  if (!block.isScalarOpen || !awaited.empty()) {
    Task task{core.current, Task::Kind::kScalar};
    task.by.pipe = Pipe::kScalar;
    task.after = std::exchange(awaited, {});
    task.after.push_back({block.scalar, Stage::kComplete});
    block.scalar = Add(block, std::move(task));
    block.isScalarOpen = true;
  }
  return tasks_[block.scalar];
}

// An instruction that reads and writes, or that reaches several ranks, does so in turn.
TaskId Recorder::Transfer(Block& block, const Core& core, Task::Kind kind, uint32_t owner) {
  const bool isScalar = core.current.pipe == Pipe::kScalar;
  if (isScalar) OpenScalar(block, core);
  TaskId& latest = isScalar ? block.scalar : block.instructions[Index(core.current.pipe)].back();
  Task& task = tasks_[latest];
  if (task.kind == Task::Kind::kVector) {
    task.kind = kind;
    task.owner = owner;
  } else if (task.kind != kind || task.owner != owner) {
    Task next{core.current, kind};
    next.owner = owner;
    next.after = {{latest, Stage::kComplete}};
    latest = Add(block, std::move(next));
    block.isScalarOpen = false;
  }
  return latest;
}

void Recorder::NoteRead(Block& block, TaskId read, const GlobalAccess& access) {
  const Range range = access.range;
  const auto [earlier, isFirst] = block.readsAt.try_emplace(range.begin, read);
  if (!isFirst && earlier->second != read) {
    if (tasks_[earlier->second].by.site.line == access.by.site.line) {
      block.repeatedBy[earlier->second] = read;
    }
    earlier->second = read;
  }
  const bool isLoad = access.route == GlobalAccess::Route::kCopyEngine;
  if (isLoad) UseLoaded(block, access.Local(), Access::kWrite, Pipe::kLoad);
  auto write = smallWrites_.upper_bound(range.begin - std::min(range.begin, kUnitBytes));
  for (; write != smallWrites_.end() && write->first < range.end; ++write) {
    const Range written{write->first, write->second.end};
    if (!written.Overlaps(range)) continue;
    const Range part = written.Within(range);
    const Range local = Range::At(access.bytes + (part.begin - range.begin), part.Bytes());
    for (const TaskId task : write->second.tasks) {
      if (isLoad) {
        block.loaded.emplace(local.begin, LoadedWrite{local, task, read});
      } else {
        WaitFor(task, read, tasks_[read].by.pipe);
      }
    }
  }
}

// A larger write is data, and its readers have waited for a flag behind it.
void Recorder::NoteWrite(Block& block, TaskId write, const GlobalAccess& access) {
  block.readsAt.clear();
  if (access.range.Bytes() > kUnitBytes) {
    smallWrites_.erase(smallWrites_.lower_bound(access.range.begin),
                       smallWrites_.lower_bound(access.range.end));
    return;
  }
  SmallWrite& small = smallWrites_[access.range.begin];
  if (!access.isAtomic) small.tasks.clear();
  small.end = access.range.end;
  small.tasks.push_back(write);
}

void Recorder::UseLoaded(Block& block, Range local, Access access, Pipe pipe) {
  auto each = block.loaded.upper_bound(local.begin - kUnitBytes);
  while (each != block.loaded.end() && each->first < local.end) {
    const LoadedWrite& loaded = each->second;
    if (!loaded.local.Overlaps(local)) {
      ++each;
      continue;
    }
    if (access == Access::kRead) WaitFor(loaded.write, loaded.load, pipe);
    each = block.loaded.erase(each);
  }
}

void Recorder::WaitFor(TaskId write, TaskId read, Pipe user) {
  Task &writing = tasks_[write], &reading = tasks_[read];
  if (writing.by.rank == reading.by.rank && writing.by.block == reading.by.block) return;
  reading.after.push_back({write, Stage::kVisible});
  if (user != Pipe::kScalar) return;
  writing.role = Task::Role::kSignal;
  reading.role = Task::Role::kPoll;
}

// A read has failed if it is repeated until it finds another core's write, and so has all that the
// block does with it.
void Recorder::MarkFailedPolls(const Block& block) {
  std::unordered_set<TaskId> finding, failed;
  const auto isWrite = [](const Dependency& each) { return each.stage == Stage::kVisible; };
  for (auto id = block.tasks.rbegin(); id != block.tasks.rend(); ++id) {
    const auto next = block.repeatedBy.find(*id);
    if (next != block.repeatedBy.end() && finding.count(next->second)) failed.insert(*id);
    const Dependencies& after = tasks_[*id].after;
    if (failed.count(*id) || std::any_of(after.begin(), after.end(), isWrite)) finding.insert(*id);
  }
  bool isFailing = false;
  for (const TaskId id : block.tasks) {
    if (tasks_[id].IsTransfer()) isFailing = failed.count(id);
    if (isFailing) tasks_[id].role = Task::Role::kFailedPoll;
  }
}

uint32_t Recorder::OwnerOf(uint64_t address, uint32_t otherwise) const {
  // A grant may lie within another, so the nearest one need not hold the address.
  for (auto each = memory_.upper_bound(address); each != memory_.begin();) {
    const cpu_model::Grant& grant = (--each)->second;
    if (address < grant.range.end) return grant.owner;
  }
  return otherwise;
}

// All that a pipe does follows the scalar unit's work so far, so only the other pipes matter.
Recorder::Dependencies Recorder::Finished(const Block& block, const Clock& clock) {
  Dependencies finished;
  for (const Pipe pipe : {Pipe::kVector, Pipe::kLoad, Pipe::kStore}) {
    if (const uint32_t number = clock[Index(pipe)]) {
      finished.push_back({block.instructions[Index(pipe)][number - 1], Stage::kComplete});
    }
  }
  return finished;
}

}  // namespace cost
