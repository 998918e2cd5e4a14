// The checked core. It tells its observers of all that a block does, and they find the faults.
#pragma once

#include <unordered_set>
#include <vector>

#include "checked/overlay.h"
#include "checked/pipe_checker.h"
#include "checked/poll_detector.h"
#include "checked/race_checker.h"
#include "checked/scalar_cache.h"
#include "checked/statics.h"
#include "checked/trace.h"
#include "checked/value_checker.h"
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
  virtual void NoteProgress() = 0;
  virtual void Print(std::string_view line) = 0;
  virtual void Report(Finding finding) = 0;
  // Does not return.
  virtual void Stop(Finding finding) = 0;

 protected:
  ~Scheduler() = default;
};

// What all cores of a machine share.
struct History {
  RaceHistory races;
  RangeSet unwritten;  // Global memory that holds no values.
  Statics statics;
  Trace trace;
  std::vector<Observer*> observers;
  volatile bool isInterrupted = false;
  bool hasSkippedAccess = false;
};

class CheckedCore final : public Core {
 public:
  CheckedCore(Scheduler& scheduler, History& history, Barriers<Release>& barriers,
              const Launch& launch, uint32_t rank, CoreId id, Range local);

  void Run();
  // For a block that waits and never will go on.
  void Abandon() { raceChecker_.JudgeSuspects(); }

  const uint8_t* Read(Range local) override;
  uint8_t* Write(Range local) override;
  void Move(Range target, Range source) override;

  std::vector<Gap> GapsIn(Range local) const override { return valueChecker_.GapsIn(local); }
  void RemoveValues(Range local, const Instruction& cause) override {
    valueChecker_.Remove(local, cause);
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

  void Expose(Range local) override { exposed_.Add(local); }
  void AccessThroughPointer(Range range, PointerUse use, const void* code) override;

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
  struct DirectWrite {
    Instruction by;
    Range range;
    std::vector<uint8_t> oldBytes;
  };

  void Issue() override;
  template <typename Hook>
  void Tell(Hook hook);
  void Tell(const GlobalAccess& access);
  const Grant* FindGrant(Range range, Access access);
  // Null after a report. The access must then be skipped.
  const Grant* UseGlobal(Range range, Access access);
  void SkipRead(void* target, Range global);
  void Fetch(Route route, void* target, Range global);
  void WaitIfPolling(const Grant& grant, Range range);
  void Land(Route route, Range range, const void* bytes);
  void Land(const GlobalAccess& write);
  void EndLine();

  // These take a range within one line of the cache, and return its bytes there.
  const uint8_t* ReadLine(const Grant& grant, Range part);
  uint8_t* WriteLine(Range part);
  CacheLine& FillLine(uint64_t address);
  // Null unless the access is to global memory that can change.
  const Grant* CheckPointerAccess(Range range, Access access);
  void AccessPastCache(const Grant& grant, Range range, Access access);
  // Takes over what the kernel's code has written since the model last had control.
  void SettlePointerAccesses();

  Scheduler& scheduler_;
  History& history_;
  Barriers<Release>& barriers_;
  Pipes pipes_;
  ScalarCache cache_;
  Overlay overlay_{cache_};
  PollDetector polls_;
  PipeChecker pipeChecker_{*this, pipes_};
  RaceChecker raceChecker_;
  ValueChecker valueChecker_;
  RangeSet exposed_;
  std::optional<DirectWrite> directWrite_;
  size_t lastGrant_ = 0;
  uint32_t cacheHits_ = 0;                // In a row.
  std::unordered_set<uint64_t> visited_;  // Pieces of global memory.
  std::string line_;                      // Printed, and not ended yet.
  uint64_t idleCycles_ = 0;
  uint64_t cyclesPerRead_ = 0;  // Of the clock, since the last instruction.
};

}  // namespace cpu_model
