// Runs each rank's launches in order, with the blocks of all ranks interleaved as the seed decides.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "model/core.h"

namespace cpu_model {

class Machine final : private Neighbours {
 public:
  Machine(Chip chip, uint32_t ranks, uint64_t seed);
  ~Machine();

  void Enqueue(uint32_t rank, Launch launch);

  // Runs until all streams are empty, or to the first fault, after which the machine is spent.
  std::optional<Fault> Run();

  // What the blocks of that index have moved to and from global memory.
  uint64_t MovedBytes(uint32_t rank, uint32_t block) const {
    return streams_.at(rank).movedBytes.at(block);
  }

  std::optional<Act> LastWriteTo(uint64_t address);
  const Trace& LatestActs() const { return history_.trace; }
  // It is called on the block's own stack, as each instruction begins.
  void Observe(std::function<void(const Act&)> observer) {
    history_.trace.observer = std::move(observer);
  }

 private:
  struct Block;
  struct Slot;
  struct Stream {
    std::deque<Launch> launches;
    std::vector<std::unique_ptr<Block>> blocks;  // Of the first launch.
    uint32_t begun = 0;                          // The number of the first launch.
    uint32_t unfinished = 0;
    uint32_t slowness = 1;
    std::vector<uint64_t> movedBytes;
    std::vector<uint8_t> syncFlags;
  };

  void Yield() override;
  void AwaitWrite(Range range) override;
  void AnnounceWrite(Range range) override;
  void Abort(Fault fault) override;

  void StartLaunch(uint32_t rank);
  void RunOneStep();
  void Retire(Block& block);
  uint32_t DrawSlowness();
  void WakeAllOrReportDeadlock();

  Chip chip_;
  History history_;
  std::mt19937_64 random_;
  std::vector<Stream> streams_;
  std::vector<std::unique_ptr<Slot>> idleSlots_;
  std::vector<Block*> runnable_;
  std::multimap<uint64_t, Block*> waiting_;  // By the start of the range that each awaits.
  uint64_t longestAwaited_ = 0;
  uint64_t fruitlessWakes_ = 0;
  Block* running_ = nullptr;
  std::optional<Fault> fault_;
};

}  // namespace cpu_model
