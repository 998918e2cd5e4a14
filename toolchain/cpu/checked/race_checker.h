// One core's side of the check for races between cores and between ranks. docs/races.md explains
// it.
#pragma once

#include "checked/observer.h"
#include "checked/pipes.h"
#include "checked/waits.h"
#include "isa/core.h"

namespace cpu_model {

// What the checkers of all cores share.
struct RaceHistory {
  Order order;
  ShadowMemory shadow;
  FlagPlaces flags;
};

class RaceChecker final : public Observer {
 public:
  RaceChecker(RaceHistory& history, Core& core, Pipes& pipes, CoreId id);

  void OnLocalAccess(const CheckedCore& core, Range range, Access access) override;
  void OnGlobalAccess(const CheckedCore& core, const GlobalAccess& access) override;
  void OnEnd(const CheckedCore& core) override;

  Release Publish(const Clock& finished) const { return {knowledge_, id_, finished}; }
  void Acquire(const Release& release);
  // Reports the reads that have not turned out to be waits. The block must read no more.
  void JudgeSuspects();

 private:
  using WritePointer = std::shared_ptr<WriteRecord>;

  // A small write that a read met, and that nothing orders before it.
  struct Signal {
    uint64_t at;
    Range range;  // The bytes that matter, within `kFlagBytes` from there.
    WritePointer write;
    bool isShown;  // Otherwise the read was given the old value.
  };
  // Bytes in the local buffer, and what they came from.
  struct Load {
    Range global;
    Range local;
    std::shared_ptr<ReadRecord> read;
    std::vector<Signal> signals;  // In the order of their addresses.
  };

  void OnLoad(const GlobalAccess& access);
  void OnScalarRead(const GlobalAccess& access);
  void OnAgentRead(const GlobalAccess& access);
  void OnCachedWrite(const GlobalAccess& access);
  void OnWrite(const GlobalAccess& access);
  void CheckRestOfLine(const GlobalAccess& writeBack);
  void CheckAgainstRead(const GlobalAccess& access, const WritePointer& write, Range part,
                        ReadRecord& read);
  void CheckOverwrite(const GlobalAccess& access, Range part, const WriteRecord& earlier);

  // Checks the read against earlier writes, and records it unless `read` is null.
  std::vector<Signal> Read(const GlobalAccess& access, const std::shared_ptr<ReadRecord>& read);
  std::optional<Signal> CheckAgainstWrite(const GlobalAccess& read, Range part,
                                          const WritePointer& write, bool isLatest);
  bool IsUnflushed(const WriteRecord& write) const;
  bool ShowOldValue(const GlobalAccess& access, Range part, const WriteRecord& write) const;
  void Use(const Load& load, Range global, Pipe pipe);
  void Use(const Instruction& read, const Signal& signal, Range used, Pipe pipe);
  void Doubt(Waits& waits, Suspect suspect);
  void See(WriteRecord& flag);

  Moment Now(Pipe pipe) const { return {id_, pipe, pipes_.Latest(pipe)}; }
  std::shared_ptr<ReadRecord> NewRead(const Instruction& by, ReadRecord::Kind kind) const;
  bool IsOrdered(const Moment& moment, const Knowledge& knowledge) const;
  bool IsOrdered(const WriteRecord& write, const Knowledge& knowledge) const;
  bool IsInLine(const WriteRecord& write, const LineFill& fill) const;
  bool IsSeen(const WriteRecord& write) const;
  bool IsRegisters(Range range) const;
  void ReportRace(const Instruction& later, const Instruction& earlier, Range range,
                  const char* how) const;
  void ReportSharedLine(const Instruction& scalar, const Instruction& other, Range range) const;
  void ReportStale(const Instruction& by, const Instruction& write, const std::string& what) const;

  RaceHistory& history_;
  Core& core_;
  Pipes& pipes_;
  CoreId id_;
  std::shared_ptr<Knowledge> knowledge_;  // Copied before a change if a record shares it.
  std::shared_ptr<Waits> waits_ = std::make_shared<Waits>();
  RangeMap<std::shared_ptr<Load>> loads_;  // By their place in the local buffer.
  // The latest from each place in the source. A loop of scalar accesses shares one.
  std::vector<std::shared_ptr<ReadRecord>> scalarReads_;
  std::vector<WritePointer> scalarWrites_;
};

}  // namespace cpu_model
