// A launch in progress on the fast core.
//
// All blocks of a rank are fibers of one thread, and other ranks run elsewhere, so the caller
// decides what to do while all blocks wait.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

#include "isa/barriers.h"
#include "isa/launch.h"

namespace cpu_model::fast {

class FastCore;

// A block could not carry on.
struct KernelError : std::runtime_error {
  explicit KernelError(Finding finding);

  Finding finding;
};

// The other ranks, any of which may be asleep until its memory is written.
class Peers {
 public:
  virtual void AnnounceWrite(uint64_t address) = 0;

 protected:
  ~Peers() = default;
};

class Run {
 public:
  Run(Launch launch, Chip chip, Peers& peers);
  ~Run();

  // Gives each block a turn. False if all only polled, so that another turn needs a peer's write.
  // Throws KernelError.
  bool Advance();
  bool IsFinished() const { return unfinished_ == 0; }

  const Launch launch;
  Peers& peers;
  Barriers<std::monostate> barriers;
  std::optional<Finding> failure;

 private:
  std::vector<std::unique_ptr<FastCore>> cores_;
  uint32_t started_ = 0;
  uint32_t unfinished_;
};

}  // namespace cpu_model::fast
