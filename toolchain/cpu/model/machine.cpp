#include "model/machine.h"

#include <algorithm>

#include "model/deadlock.h"
#include "model/fiber.h"
#include "model/mapping.h"

namespace cpu_model {
namespace {

// A block may be polling several flags, or rereading data, while it waits on only one range. So
// before a deadlock is declared, waiting blocks get this many chances to do something new.
constexpr uint64_t kWakesBeforeDeadlock = 100'000;

}  // namespace

// The memory that a block runs in, which later blocks reuse.
struct Machine::Slot {
  explicit Slot(uint64_t localBytes) : stack(Fiber::kStackBytes), local(localBytes) {}

  Mapping stack;
  Mapping local;
};

struct Machine::Block {
  enum class State { kRunnable, kWaiting, kFinished };

  Block(Machine& machine, std::unique_ptr<Slot> memory, uint32_t rank, uint32_t index)
      : slot(std::move(memory)),
        core(machine, machine.history_, machine.streams_[rank].launches.front(),
             {rank, machine.streams_[rank].begun, index}, slot->local.Whole()),
        fiber(slot->stack.Whole(), Main),
        slowness(machine.streams_[rank].slowness * machine.DrawSlowness()) {}

  static void Main() {
    Block& block = *resumed;
    block.core.Run();
    block.state = State::kFinished;
    block.fiber.Suspend();
  }

  void Resume() {
    resumed = this;
    Core::Running() = &core;
    fiber.Resume();
    Core::Running() = nullptr;
  }

  static inline thread_local Block* resumed = nullptr;

  std::unique_ptr<Slot> slot;
  Core core;
  Fiber fiber;
  uint32_t slowness;
  State state = State::kRunnable;
  Range awaited{};
};

Machine::Machine(Chip chip, uint32_t ranks, uint64_t seed)
    : chip_(chip), history_(ranks), random_(seed), streams_(ranks) {
  for (Stream& stream : streams_) {
    stream.movedBytes.resize(chip.cores);
    stream.syncFlags.resize(chip.cores * kUnitBytes);
  }
}

Machine::~Machine() = default;

void Machine::Enqueue(uint32_t rank, Launch launch) {
  Stream& stream = streams_.at(rank);
  const Range syncFlags = Range::At(stream.syncFlags.data(), stream.syncFlags.size());
  launch.syncFlags = syncFlags.begin;
  launch.grants.push_back({syncFlags, Access::kWrite, "SyncAll flags", rank});
  stream.launches.push_back(std::move(launch));
}

Launch HostCopy(uint32_t rank, uint8_t* target, Range source) {
  Launch copy;
  const Range range = Range::At(target, source.Bytes());
  copy.grants = {{range, Access::kWrite, "buffer", rank}};
  copy.body = [range, source] {
    Core::Begin(Pipe::kStore, "the host's copy", {}).CopyForHost(range, source);
  };
  return copy;
}

std::optional<Act> Machine::LastWriteTo(uint64_t address) {
  std::optional<Act> last;
  history_.shadow.ForEach({address, address + 1}, [&](Range, const ShadowMemory::Cell& cell) {
    if (!cell.writes.empty()) last = cell.writes.back()->act;
  });
  return last;
}

std::optional<Fault> Machine::Run() {
  for (uint32_t rank = 0; rank < streams_.size(); ++rank) StartLaunch(rank);
  while (!fault_ && !(runnable_.empty() && waiting_.empty())) {
    if (runnable_.empty()) {
      WakeAllOrReportDeadlock();
    } else {
      RunOneStep();
    }
  }
  return fault_;
}

void Machine::StartLaunch(uint32_t rank) {
  Stream& stream = streams_[rank];
  if (stream.launches.empty()) return;
  const Launch& launch = stream.launches.front();
  if (launch.blocks > chip_.cores) {
    fault_ = {"too-many-blocks",
              "the host launches " + std::to_string(launch.blocks) + " blocks, and this SoC has " +
                  std::to_string(chip_.cores) + " cores",
              {{"the launch", {}, 0, launch.step, rank, chip_.cores, Pipe::kScalar}}};
    return;
  }
  stream.unfinished = launch.blocks;
  stream.slowness = DrawSlowness();
  for (uint32_t index = 0; index < launch.blocks; ++index) {
    if (idleSlots_.empty()) idleSlots_.push_back(std::make_unique<Slot>(chip_.localBytes));
    stream.blocks.push_back(
        std::make_unique<Block>(*this, std::move(idleSlots_.back()), rank, index));
    idleSlots_.pop_back();
    runnable_.push_back(stream.blocks.back().get());
  }
}

// With equal odds all blocks would stay abreast. Races need one that lags far behind.
uint32_t Machine::DrawSlowness() { return random_() % 3 == 0 ? 8 : 1; }

void Machine::RunOneStep() {
  size_t index = 0;
  do {
    index = random_() % runnable_.size();
  } while (random_() % runnable_[index]->slowness != 0);
  running_ = runnable_[index];
  runnable_[index] = runnable_.back();
  runnable_.pop_back();

  history_.trace.isPaused = fruitlessWakes_ > 0;
  running_->Resume();
  if (running_->state == Block::State::kRunnable) runnable_.push_back(running_);
  if (running_->state == Block::State::kFinished) Retire(*running_);
}

void Machine::Retire(Block& block) {
  const uint32_t rank = block.core.id.rank;
  Stream& stream = streams_[rank];
  stream.movedBytes[block.core.id.block] += block.core.movedBytes;
  idleSlots_.push_back(std::move(block.slot));
  fruitlessWakes_ = 0;
  if (--stream.unfinished > 0) return;
  stream.blocks.clear();
  stream.launches.pop_front();
  ++stream.begun;
  history_.order.EndLaunch(rank);
  StartLaunch(rank);
}

// A switch costs a system call, and short runs of one block reach the same orders.
void Machine::Yield() {
  if (random_() % 4 == 0) running_->fiber.Suspend();
}

void Machine::AwaitWrite(Range range) {
  running_->state = Block::State::kWaiting;
  running_->awaited = range;
  waiting_.emplace(range.begin, running_);
  longestAwaited_ = std::max(longestAwaited_, range.Bytes());
  running_->fiber.Suspend();
}

void Machine::AnnounceWrite(Range range) {
  fruitlessWakes_ = 0;
  history_.trace.isPaused = false;
  auto waiter = waiting_.lower_bound(range.begin - std::min(range.begin, longestAwaited_));
  while (waiter != waiting_.end() && waiter->first < range.end) {
    Block& block = *waiter->second;
    if (!block.awaited.Overlaps(range)) {
      ++waiter;
      continue;
    }
    block.state = Block::State::kRunnable;
    runnable_.push_back(&block);
    waiter = waiting_.erase(waiter);
  }
}

void Machine::Abort(Fault fault) {
  fault_ = std::move(fault);
  running_->fiber.Suspend();
}

void Machine::WakeAllOrReportDeadlock() {
  // In the order of ranks and blocks: addresses differ from run to run, and a schedule must not.
  std::vector<Waiter> waiters;
  std::vector<uint32_t> idleRanks;
  for (uint32_t rank = 0; rank < streams_.size(); ++rank) {
    if (streams_[rank].launches.empty()) idleRanks.push_back(rank);
    for (const auto& block : streams_[rank].blocks) {
      if (block->state != Block::State::kWaiting) continue;
      waiters.push_back({&block->core, block->awaited});
      block->state = Block::State::kRunnable;
      runnable_.push_back(block.get());
    }
  }
  waiting_.clear();
  fruitlessWakes_ += waiters.size();
  if (fruitlessWakes_ > kWakesBeforeDeadlock) fault_ = ExplainDeadlock(waiters, idleRanks);
}

}  // namespace cpu_model
