// Runs each stream's launches in order on the checked core, with the blocks of all streams
// interleaved as the seed decides.
#pragma once

#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "checked/core.h"
#include "checked/findings.h"
#include "checked/traffic.h"
#include "isa/block_memory.h"

namespace cpu_model {

class Machine final : private Scheduler {
 public:
  enum class Status {
    kRunning,
    kStalled,  // All blocks wait.
    kIdle,
    kFailed,  // A block has stopped for good, and no other can run.
  };

  // It begins with one stream for each rank, which has the rank's number.
  Machine(Chip chip, uint32_t ranks, uint64_t seed);
  ~Machine();

  uint32_t AddStream(uint32_t rank);
  void Enqueue(uint32_t stream, Launch launch);
  // Later launches of `stream` come after the first `launches` of `other`, which must be over.
  void OrderAfter(uint32_t stream, uint32_t other, uint32_t launches);
  uint32_t Finished(uint32_t stream) const { return streams_.at(stream).finished; }

  // Runs all that is queued, and returns all findings so far. What is queued next comes after it.
  const std::vector<Finding>& Run();
  // Runs until a launch ends, something is found, or for a short while. This is for a host that may
  // yet queue or write what the blocks wait for, so it declares no deadlock.
  Status Advance();
  Finding ExplainStall() const;

  const std::vector<Finding>& Findings() const { return findings_.All(); }
  // Whether some launch can never end, so that its results mean nothing.
  bool HasStopped() const { return hasStopped_; }

  // Between runs. Memory holds values unless it is marked otherwise.
  void MarkUnwritten(Range range);
  void MarkWritten(Range range);
  // For memory that is freed.
  void Forget(Range range);

  // A signal handler may call these two. Progress stops growing in any endless loop.
  uint64_t Progress() const { return progress_; }
  // The next instruction ends the run with a `hang`.
  void Interrupt() { history_.isInterrupted = true; }

  void Observe(Observer& observer) { history_.observers.push_back(&observer); }
  void StopObserving(Observer& observer);
  // What the blocks of that index have moved to and from global memory.
  uint64_t MovedBytes(uint32_t rank, uint32_t block) const { return traffic_.Of(rank, block); }
  std::optional<Instruction> LastWriteTo(uint64_t address);
  const Trace& LatestInstructions() const { return history_.trace; }

  // The memory of the blocks that have ended, which another machine may then use.
  std::vector<std::unique_ptr<BlockMemory>> TakeIdleMemory() { return std::move(idleMemory_); }
  // Gives a block its memory, if none is idle.
  std::unique_ptr<BlockMemory> (*newMemory)(uint64_t localBytes) = [](uint64_t localBytes) {
    return std::make_unique<BlockMemory>(localBytes);
  };

  // Where kernels print. Standard output may be carrying a report.
  std::FILE* output = stderr;

 private:
  struct Block;
  struct Queued {
    Launch launch;
    std::vector<LaunchId> after;
  };
  struct Stream {
    uint32_t rank;
    std::deque<Queued> queue;
    std::vector<LaunchId> after;  // For the next launch to be queued.
    // Of the first launch.
    std::vector<std::unique_ptr<Block>> blocks;
    Barriers<Release> barriers;
    uint32_t started = 0;
    uint32_t unfinished = 0;
    uint32_t slowness = 1;
    uint32_t finished = 0;  // Launches.
    bool isRefused = false;
  };

  void Yield() override;
  void AwaitWrite(Range range) override;
  void AnnounceWrite(Range range) override;
  void NoteProgress() override;
  void Print(std::string_view line) override;
  void Report(Finding finding) override { findings_.Add(std::move(finding), history_.trace); }
  void Stop(Finding finding) override;

  void GiveUp();
  void StartLaunch(uint32_t stream);
  std::unique_ptr<Block> StartBlock(uint32_t stream, uint32_t block);
  // Returns whether a launch ended.
  bool RunOneStep();
  bool Retire(Block& block);
  uint32_t DrawSlowness();
  void WakeAll();

  Chip chip_;
  History history_;
  Traffic traffic_;
  FindingList findings_;
  std::mt19937_64 random_;
  std::deque<Stream> streams_;
  std::vector<std::unique_ptr<BlockMemory>> idleMemory_;
  std::vector<Block*> runnable_;
  std::multimap<uint64_t, Block*> waiting_;  // By the start of the range that each awaits.
  uint64_t longestAwaited_ = 0;
  uint64_t fruitlessWakes_ = 0;
  volatile uint64_t progress_ = 0;
  Block* running_ = nullptr;
  bool hasStopped_ = false;
};

}  // namespace cpu_model
