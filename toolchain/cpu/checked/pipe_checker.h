// The check for races between the pipes of one core.
//
// The model carries out each instruction at once. To see what the device could do otherwise, this
// reports two conflicting accesses that no event or barrier orders.
#pragma once

#include <optional>
#include <vector>

#include "checked/observer.h"
#include "checked/pipes.h"
#include "isa/core.h"
#include "isa/range_map.h"

namespace cpu_model {

class PipeChecker final : public Observer {
 public:
  PipeChecker(Core& core, const Pipes& pipes) : core_(core), pipes_(pipes) {}

  void OnLocalAccess(const CheckedCore& core, Range range, Access access) override;
  void OnGlobalAccess(const CheckedCore& core, const GlobalAccess& access) override;
  void OnAwait(const CheckedCore& core, Pipe pipe, const Clock& finished) override;
  void OnEnd(const CheckedCore& core) override;

  void CheckAllAreIdle() const;

 private:
  struct Touched {
    bool operator==(const Touched& other) const {
      return number == other.number && by.IsAtPlaceOf(other.by);
    }

    uint32_t number;  // Of the instruction, within its pipe.
    Instruction by;
    bool isScalarAtomic;
  };

  // A small atomic store. At a barrier, the block goes on to poll the same counter.
  struct Arrival {
    Range range;
    Touched store;
    std::vector<uint8_t> oldBytes;
    std::optional<Instruction> firstLoad = {};  // That can overtake it.
    bool isPolled = false;
  };

  bool MayPollArrival(const GlobalAccess& load);
  void Judge(const Arrival& arrival);
  // It may write what the scalar unit has read in runs of at most `polledBytes`.
  void Touch(const Instruction& by, Range range, Access access, bool isScalarAtomic = false,
             uint64_t polledBytes = 0);
  void ReportRace(const Instruction& later, Access access, const Instruction& earlier, Access kind,
                  bool autoSyncHelps);
  void InsertSync(Pipe from, Pipe to);
  bool IsCompleteFor(Pipe pipe, const Touched& touched) const {
    return touched.number <= pipes_.KnownTo(pipe)[Index(touched.by.pipe)];
  }

  Core& core_;
  const Pipes& pipes_;
  // By pipe and kind of access. Once the latest is complete, so are the earlier ones.
  RangeMap<Touched> touched_[kPipes][2];
  // Reads by the vector unit that a later one has replaced there. If that works in place, its write
  // can still overtake them.
  RangeMap<Touched> replacedReads_;
  Range lastLoad_{};
  std::map<uint64_t, Arrival> arrivals_;  // The latest at each address.
};

}  // namespace cpu_model
