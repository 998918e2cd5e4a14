// The checked core. It tells its observers of all that a block does, and they find the faults.
#pragma once

#include <unordered_set>
#include <vector>

#include "checked/pipe_checker.h"
#include "checked/poll_detector.h"
#include "checked/race_checker.h"
#include "checked/scalar_cache.h"
#include "checked/trace.h"
#include "checked/values.h"
#include "isa/barriers.h"
#include "isa/core.h"

namespace cpu_model {

// How a block reaches the rest of the machine.
class Scheduler {
 public:
  virtual void Yield() = 0;
  // May also return without cause.
  virtual void AwaitWrite(Range range) = 0;
  virtual void AnnounceWrite(Range range) = 0;
  virtual void Print(std::string_view line) = 0;
  virtual void Report(Finding finding) = 0;
  // Does not return.
  virtual void Stop(Finding finding) = 0;

 protected:
  ~Scheduler() = default;
};

// What all cores of a machine share.
struct History {
  Order order;
  ShadowMemory shadow;
  Trace trace;
  std::vector<Observer*> observers;
  volatile uint64_t progress = 0;
  volatile bool isInterrupted = false;
  bool hasSkippedAccess = false;
};

class CheckedCore final : public Core {
 public:
  CheckedCore(Scheduler& scheduler, History& history, Barriers<Release>& barriers,
              const Launch& launch, uint32_t rank, CoreId id, Range local);

  void Run();

  const uint8_t* Read(Range local) override;
  uint8_t* Write(Range local) override;
  void Move(Range target, Range source) override;

  std::vector<Gap> GapsIn(Range local) const override { return values_.GapsIn(local); }
  void RemoveValues(Range local, const Instruction& cause) override {
    values_.Remove(local, cause);
  }
  const uint8_t* ReadValues(Range local) override;

  void Load(Range local, uint64_t address) override;
  void Store(uint64_t address, Range local) override;
  void ReadCached(void* value, Range global) override;
  void WriteCached(Range global, const void* value) override;
  void CleanCache(Range global) override;
  void ReadUncached(void* value, Range global) override;
  void WriteUncached(Range global, const void* value) override;
  uint64_t UpdateAtomically(Range global, const std::function<uint64_t(uint64_t)>& update) override;
  void Copy(Range target, Range source) override;

  Clock Finish(Pipe pipe) override { return pipes_.Finish(pipe); }
  void Await(Pipe pipe, const Clock& finished) override;
  void DrainAll() override { Await(Pipe::kScalar, pipes_.FinishAll()); }
  void Arrive(uint32_t barrier, Pipe pipe) override;
  void AwaitArrivals(uint32_t barrier, uint32_t blocks) override;

  int64_t Cycle() override;
  void Print(std::string_view text) override;
  void Report(Finding finding) override { scheduler_.Report(std::move(finding)); }
  void Stop(Finding finding) override;

  // The number of the current instruction within its pipe, as clocks count it.
  uint32_t Number() const { return pipes_.Latest(current.pipe); }
  std::optional<Instruction> UnflushedWrite() const { return cache_.UnflushedWrite(); }

 private:
  using Route = GlobalAccess::Route;

  void Issue() override;
  template <typename Hook>
  void Tell(Hook hook);
  void Tell(const GlobalAccess& access);
  // Null after a report. The access must then be skipped.
  const Grant* UseGlobal(Range range, Access access);
  void Fetch(Route route, void* target, Range global);
  void WaitIfPolling(const Grant& grant, Range range);
  void Land(const Instruction& by, Route route, Range range, const void* bytes);
  void EndLine();

  Scheduler& scheduler_;
  History& history_;
  Barriers<Release>& barriers_;
  Pipes pipes_;
  Values values_;
  ScalarCache cache_;
  PollDetector polls_;
  PipeChecker pipeChecker_{pipes_};
  RaceChecker raceChecker_;
  std::unordered_set<uint64_t> visited_;  // Pieces of global memory, for `History::progress`.
  std::string line_;                      // Printed, and not ended yet.
  uint64_t idleCycles_ = 0;
  uint64_t cyclesPerRead_ = 0;  // Of the clock, since the last instruction.
};

}  // namespace cpu_model
