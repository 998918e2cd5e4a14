// One block of a launch while it runs: its memory, its pipes and its view of the machine.
#pragma once

#include <optional>
#include <vector>

#include "model/events.h"
#include "model/launch.h"
#include "model/local_buffer.h"
#include "model/poll_detector.h"
#include "model/race_checker.h"
#include "model/scalar_cache.h"
#include "model/trace.h"

namespace cpu_model {

// How a block lets the others run. Whatever runs the blocks implements it.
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

// What the checks of all cores share.
struct History {
  explicit History(uint32_t ranks) : order(ranks) {}

  Order order;
  ShadowMemory shadow;
  Trace trace;
};

struct AtomicMode {
  Operation operation;
  Type type;
  Act setting;
};

class Core {
 public:
  Core(Neighbours& neighbours, History& history, const Launch& launch, CoreId id, Range local);

  // The core whose block is running on this thread, if any.
  static Core*& Running();
  // Starts an instruction on that core. The accesses and faults that follow are this one's.
  static Core& Begin(Pipe pipe, const char* what, Site site);

  void Run();
  [[noreturn]] void Abort(Fault fault);

  // Checks an access to the local buffer, and returns its memory. It may skip part of a unit.
  Range UseLocal(Local operand, uint64_t bytes, Access access, uint32_t skipped = 0);
  // The same for a read, which must find values.
  Range ReadLocal(Local operand, uint64_t bytes, uint32_t skipped = 0);

  void Load(Range local, uint64_t address);
  void Store(uint64_t address, Range bytes);
  void ReadCached(uint8_t* value, Range range);
  void WriteCached(Range range, const uint8_t* value);
  void ReadUncached(uint8_t* value, Range range);
  void CleanCache(Range range);
  void CopyForHost(Range target, Range source);

  const Launch& launch;
  const CoreId id;
  Act current{};
  Pipes pipes;
  Events events{pipes};
  LocalBuffer buffer;
  ScalarCache cache;
  std::optional<AtomicMode> atomic;
  std::vector<uint8_t> padValue;
  VectorMask mask;
  bool saturates = false;  // Results in the 16-bit float types.
  uint32_t syncAlls = 0;
  uint64_t movedBytes = 0;  // To and from global memory.

 private:
  const Grant& UseGlobal(Range range, Access access);
  void WaitIfPolling(const Grant& grant, Range range);
  void Land(const Act& act, Range range, const uint8_t* bytes, const AtomicMode* mode);
  uint32_t Instruction() const { return pipes.Latest(current.pipe); }

  Neighbours& neighbours_;
  Trace& trace_;
  RaceChecker races_;
  PollDetector polls_;
};

}  // namespace cpu_model
