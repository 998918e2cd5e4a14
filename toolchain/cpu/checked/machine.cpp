#include "checked/machine.h"

#include <algorithm>

#include "checked/deadlock.h"
#include "isa/fiber.h"

namespace cpu_model {
namespace {

// A block may be polling several flags, or rereading data, while it waits on only one range. So
// before a deadlock is declared, waiting blocks get this many chances to do something new.
constexpr uint64_t kWakesBeforeDeadlock = 100'000;

}  // namespace

struct Machine::Block {
  enum class State { kRunnable, kWaiting, kFinished, kStopped };

  Block(Machine& machine, Stream& stream, CoreId id, std::unique_ptr<BlockMemory> ownMemory,
        uint32_t slowness)
      : stream(id.launch.stream),
        memory(std::move(ownMemory)),
        core(machine, machine.history_, stream.barriers, stream.queue.front().launch, stream.rank,
             id, memory->LocalBuffer()),
        fiber(memory->Stack(), Main),
        slowness(slowness) {}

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

  uint32_t stream;
  std::unique_ptr<BlockMemory> memory;
  CheckedCore core;
  Fiber fiber;
  uint32_t slowness;
  State state = State::kRunnable;
  Range awaited{};
};

Machine::Machine(Chip chip, uint32_t ranks, uint64_t seed) : chip_(chip), random_(seed) {
  Observe(traffic_);
  for (uint32_t rank = 0; rank < ranks; ++rank) AddStream(rank);
}

Machine::~Machine() = default;

uint32_t Machine::AddStream(uint32_t rank) {
  streams_.emplace_back().rank = rank;
  history_.races.order.AddStream();
  return streams_.size() - 1;
}

void Machine::Enqueue(uint32_t index, Launch launch) {
  Stream& stream = streams_.at(index);
  stream.queue.push_back({std::move(launch), std::exchange(stream.after, {})});
}

void Machine::OrderAfter(uint32_t stream, uint32_t other, uint32_t launches) {
  if (launches > Finished(other)) throw std::logic_error("a launch to wait for is not over");
  if (launches > 0) streams_.at(stream).after.push_back({other, launches - 1});
}

const std::vector<Finding>& Machine::Run() {
  for (Status status = Status::kRunning; status != Status::kIdle && status != Status::kFailed;) {
    status = Advance();
    if (status == Status::kStalled && fruitlessWakes_ > kWakesBeforeDeadlock) {
      GiveUp();
      break;
    }
  }
  if (!hasStopped_) history_.races.order.EndAll();
  findings_.EndRun();
  return Findings();
}

Machine::Status Machine::Advance() {
  constexpr uint32_t kMostSteps = 4096;
  for (uint32_t stream = 0; stream < streams_.size(); ++stream) StartLaunch(stream);
  if (runnable_.empty()) WakeAll();
  const size_t found = Findings().size();
  for (uint32_t step = 0; !runnable_.empty(); ++step) {
    if (hasStopped_ && history_.isInterrupted) return Status::kFailed;
    if (step == kMostSteps || RunOneStep() || Findings().size() > found) return Status::kRunning;
  }
  if (hasStopped_) return Status::kFailed;
  return waiting_.empty() ? Status::kIdle : Status::kStalled;
}

Finding Machine::ExplainStall() const {
  std::vector<Waiter> waiters;
  std::vector<uint32_t> idleRanks;
  for (const Stream& stream : streams_) {
    const auto isBusy = [&](const Stream& other) {
      return other.rank == stream.rank && !other.queue.empty();
    };
    if (std::none_of(streams_.begin(), streams_.end(), isBusy) &&
        std::count(idleRanks.begin(), idleRanks.end(), stream.rank) == 0) {
      idleRanks.push_back(stream.rank);
    }
    for (const auto& block : stream.blocks) {
      if (block->state != Block::State::kWaiting) continue;
      const bool isAtBarrier = block->awaited.Overlaps(Range::At(&stream.barriers, 1));
      waiters.push_back({&block->core, isAtBarrier ? Range{} : block->awaited});
    }
  }
  Finding stall = ExplainDeadlock(std::move(waiters), idleRanks);
  const auto lacksCores = [](const Stream& stream) {
    return !stream.blocks.empty() && stream.started < stream.queue.front().launch.blocks;
  };
  if (std::any_of(streams_.begin(), streams_.end(), lacksCores)) {
    stall.kind = "too-many-blocks";
    stall.message +=
        "; other blocks cannot start, since this SoC has " + std::to_string(chip_.cores) + " cores";
  }
  return stall;
}

void Machine::GiveUp() {
  hasStopped_ = true;
  for (const Stream& stream : streams_) {
    for (const auto& block : stream.blocks) block->core.Abandon();
  }
  if (history_.hasSkippedAccess) return;  // They may be waiting for that.
  Finding stall = ExplainStall();
  stall.isFatal = true;
  Report(std::move(stall));
}

void Machine::MarkUnwritten(Range range) {
  history_.races.shadow.Forget(range);
  history_.unwritten.Add(range);
}

void Machine::MarkWritten(Range range) {
  history_.races.shadow.Forget(range);
  history_.unwritten.Remove(range);
}

void Machine::Forget(Range range) { MarkWritten(range); }

void Machine::StopObserving(Observer& observer) {
  std::vector<Observer*>& observers = history_.observers;
  observers.erase(std::remove(observers.begin(), observers.end(), &observer), observers.end());
}

std::optional<Instruction> Machine::LastWriteTo(uint64_t address) {
  std::optional<Instruction> last;
  history_.races.shadow.ForEach({address, address + 1}, [&](Range, const ShadowMemory::Cell& cell) {
    if (!cell.writes.empty()) last = cell.writes.back()->by;
  });
  return last;
}

void Machine::StartLaunch(uint32_t index) {
  Stream& stream = streams_[index];
  if (stream.queue.empty() || !stream.blocks.empty() || stream.isRefused) return;
  const auto& [launch, after] = stream.queue.front();
  if ((launch.blocks > chip_.cores && !launch.runsInWaves) || launch.blocks == 0) {
    Report({launch.blocks == 0 ? "bad-arguments" : "too-many-blocks",
            "the host launches " + std::to_string(launch.blocks) + " blocks, and this SoC has " +
                std::to_string(chip_.cores) + " cores",
            {{"the launch", {}, 0, launch.step, stream.rank, chip_.cores, Pipe::kScalar}},
            {},
            /*isFatal=*/true});
    stream.isRefused = hasStopped_ = true;
    return;
  }
  history_.races.order.BeginLaunch(index, after);
  stream.unfinished = launch.blocks + (launch.companion ? 1 : 0);
  stream.slowness = DrawSlowness();
  for (stream.started = 0; stream.started < std::min(launch.blocks, chip_.cores);) {
    stream.blocks.push_back(StartBlock(index, stream.started++));
  }
  if (launch.companion) stream.blocks.push_back(StartBlock(index, launch.blocks));
}

std::unique_ptr<Machine::Block> Machine::StartBlock(uint32_t index, uint32_t number) {
  Stream& stream = streams_[index];
  if (idleMemory_.empty()) idleMemory_.push_back(newMemory(chip_.localBytes));
  auto block =
      std::make_unique<Block>(*this, stream, CoreId{{index, stream.finished}, number},
                              std::move(idleMemory_.back()), stream.slowness * DrawSlowness());
  idleMemory_.pop_back();
  runnable_.push_back(block.get());
  return block;
}

// With equal odds all blocks would stay abreast. Races need one that lags far behind.
uint32_t Machine::DrawSlowness() { return random_() % 3 == 0 ? 8 : 1; }

bool Machine::RunOneStep() {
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
  return running_->state == Block::State::kFinished && Retire(*running_);
}

bool Machine::Retire(Block& block) {
  const uint32_t index = block.stream;
  Stream& stream = streams_[index];
  idleMemory_.push_back(std::move(block.memory));
  NoteProgress();
  if (stream.started < block.core.launch.blocks) {
    const auto isIt = [&](const std::unique_ptr<Block>& other) { return other.get() == &block; };
    *std::find_if(stream.blocks.begin(), stream.blocks.end(), isIt) =
        StartBlock(index, stream.started++);
  }
  if (--stream.unfinished > 0) return false;
  stream.blocks.clear();
  stream.barriers = {};
  stream.queue.pop_front();
  ++stream.finished;
  history_.races.order.EndLaunch(index);
  StartLaunch(index);
  return true;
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

void Machine::NoteProgress() {
  progress_ = progress_ + 1;
  fruitlessWakes_ = 0;
}

void Machine::Print(std::string_view line) { std::fwrite(line.data(), 1, line.size(), output); }

void Machine::Stop(Finding finding) {
  finding.isFatal = true;
  Report(std::move(finding));
  hasStopped_ = true;
  running_->state = Block::State::kStopped;
  running_->fiber.Suspend();
}

// In the order of streams and blocks: addresses differ from run to run, and a schedule must not.
void Machine::WakeAll() {
  for (const Stream& stream : streams_) {
    for (const auto& block : stream.blocks) {
      if (block->state != Block::State::kWaiting) continue;
      block->state = Block::State::kRunnable;
      runnable_.push_back(block.get());
    }
  }
  fruitlessWakes_ += waiting_.size();
  waiting_.clear();
}

}  // namespace cpu_model
