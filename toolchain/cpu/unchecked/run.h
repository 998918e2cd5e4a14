// A launch in progress on the unchecked device: the model's instructions with none of its checks.
//
// It runs the very objects that the checking machine runs. All blocks of a rank are fibers of one
// thread, and other ranks run elsewhere, so the caller decides what to do while all blocks wait.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/launch.h"

namespace cpu_model::unchecked {

class Block;

// The other ranks, any of which may be asleep until its memory is written.
class Peers {
 public:
  virtual void AnnounceWrite(uint64_t address) = 0;

 protected:
  ~Peers() = default;
};

class Run {
 public:
  // All runs of a thread must be on the same chip.
  Run(Launch launch, Chip chip, Peers& peers);
  ~Run();

  // Gives each block a turn. False if all only polled, so that another turn needs a peer's write.
  // Throws std::runtime_error if the kernel traps.
  bool Advance();
  bool IsFinished() const { return unfinished_ == 0; }

  const Launch launch;
  Peers& peers;
  uint64_t arrivals = 0;  // At SyncAll.
  std::string fault;

 private:
  std::vector<std::unique_ptr<Block>> blocks_;
  uint32_t unfinished_;
};

}  // namespace cpu_model::unchecked
