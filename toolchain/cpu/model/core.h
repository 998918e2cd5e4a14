// One block of a launch while it runs: its memory, its pipes and its view of the machine.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/fault.h"
#include "model/local_buffer.h"
#include "model/pipes.h"
#include "model/poll_detector.h"

namespace cpu_model {

struct Launch {
  std::function<void()> body;  // Run once by each block.
  uint32_t blocks = 1;
  std::vector<Grant> grants;
  uint64_t fusedParameters = 0;
  uint32_t step = 0;
};

// All that a block knows of the others. Whatever runs the blocks implements it.
class Neighbours {
 public:
  virtual void Yield() = 0;
  // May also return without cause.
  virtual void AwaitWrite(Range range) = 0;
  virtual void AnnounceWrite(Range range) = 0;
  // Does not return.
  virtual void Abort(Fault fault) = 0;

 protected:
  ~Neighbours() = default;
};

struct AtomicMode {
  Operation operation;
  Type type;
};

class Core {
 public:
  Core(Neighbours& neighbours, const Launch& launch, uint32_t rank, uint32_t block, Range local)
      : launch(launch), rank(rank), block(block), buffer(local), neighbours_(neighbours) {}

  // The core whose block is running on this thread, if any.
  static Core*& Running();

  void Run();
  [[noreturn]] void Abort(const char* kind, Site site, const std::string& message);
  std::string Name() const;

  // Each checks an access by the instruction last issued to `pipe`, and returns its memory.
  uint8_t* UseLocal(Pipe pipe, Local operand, uint64_t bytes, Access access, Site site);
  uint8_t* UseGlobal(Pipe pipe, uint64_t address, uint64_t bytes, Access access, Site site);

  const Launch& launch;
  const uint32_t rank;
  const uint32_t block;
  Pipes pipes;
  LocalBuffer buffer;
  std::optional<AtomicMode> atomic;
  uint64_t movedBytes = 0;  // To and from global memory.
  Site lastSite{};          // For a crash or a hang, which have no site of their own.

 private:
  Neighbours& neighbours_;
  PollDetector polls_;
};

}  // namespace cpu_model
