#include "checked/pipe_checker.h"

#include <cstring>

#include "checked/core.h"

namespace cpu_model {
namespace {

std::string NameOf(Access access) { return access == Access::kWrite ? "write" : "read"; }

// As the vendor's table for --cce-auto-sync has it. The rest is left to queues and to the author.
bool CompilerSynchronises(Pipe from, Pipe to) {
  return from == Pipe::kScalar || to == Pipe::kScalar || (from == to && to == Pipe::kVector);
}

}  // namespace

void PipeChecker::OnLocalAccess(const CheckedCore& core, Range range, Access access) {
  Touch(core.current, range, access);
}

void PipeChecker::OnGlobalAccess(const CheckedCore&, const GlobalAccess& access) {
  using Route = GlobalAccess::Route;
  if (access.route == Route::kWriteBack || access.route == Route::kAgent) return;
  if (access.route == Route::kCopyEngine && access.access == Access::kRead) {
    // A poll issues its next load only after it has branched on the value that the last one gave.
    RangeMap<Touched>& looks = touched_[Index(Pipe::kScalar)][false];
    if (std::exchange(lastLoad_, access.range).Contains(access.range)) looks.Clear();
    Touch(access.by, access.Local(), Access::kWrite, false, kUnitBytes);
    looks.Erase(access.Local());
    if (MayPollArrival(access)) {
      return touched_[Index(Pipe::kLoad)][false].Assign(
          access.range, {pipes_.Latest(Pipe::kLoad), access.by, false});
    }
  }
  Touch(access.by, access.range, access.access, access.isAtomic && access.by.pipe == Pipe::kScalar);
  if (access.route == Route::kCopyEngine && access.isAtomic && access.range.Bytes() <= kFlagBytes) {
    Arrival& arrival = arrivals_[access.range.begin];
    Judge(arrival);
    const uint8_t* old = access.range.Data();
    arrival = {access.range,
               {pipes_.Latest(Pipe::kStore), access.by, false},
               {old, old + access.range.Bytes()}};
  }
}

// The first load is given the old value, as the device could. A block that waits will load again.
bool PipeChecker::MayPollArrival(const GlobalAccess& load) {
  const auto next = arrivals_.upper_bound(load.range.begin);
  if (next == arrivals_.begin()) return false;
  Arrival& arrival = std::prev(next)->second;
  if (!arrival.range.Contains(load.range)) return false;
  arrival.isPolled = arrival.firstLoad.has_value();
  if (IsCompleteFor(Pipe::kLoad, arrival.store)) return false;
  bool isOverwritten = false;
  touched_[Index(Pipe::kStore)][true].ForEach(load.range, [&](Range, const Touched& store) {
    isOverwritten |= store.number != arrival.store.number;
  });
  if (isOverwritten) return false;

  if (!arrival.firstLoad) {
    arrival.firstLoad = load.by;
    const uint64_t offset = load.range.begin - arrival.range.begin;
    std::memcpy(load.bytes, arrival.oldBytes.data() + offset, load.range.Bytes());
  }
  return true;
}

void PipeChecker::Judge(const Arrival& arrival) {
  if (!arrival.firstLoad || arrival.isPolled) return;
  ReportRace(*arrival.firstLoad, Access::kRead, arrival.store.by, Access::kWrite, false);
}

void PipeChecker::OnEnd(const CheckedCore&) {
  for (const auto& [address, arrival] : arrivals_) Judge(arrival);
}

// What the scalar pipe knows to be complete precedes everything that it issues from now on.
void PipeChecker::OnAwait(const CheckedCore&, Pipe pipe, const Clock&) {
  if (pipe != Pipe::kScalar) return;
  for (const Pipe other : {Pipe::kVector, Pipe::kLoad, Pipe::kStore}) {
    if (pipes_.KnownTo(pipe)[Index(other)] < pipes_.Latest(other)) continue;
    for (RangeMap<Touched>& touched : touched_[Index(other)]) touched.Clear();
    if (other == Pipe::kVector) replacedReads_.Clear();
  }
}

void PipeChecker::Touch(const Instruction& by, Range range, Access access, bool isScalarAtomic,
                        uint64_t polledBytes) {
  const Pipe to = by.pipe;
  const Touched now{pipes_.Latest(to), by, isScalarAtomic};
  // Only the latest is reported: ordering this access after it often orders it after all.
  std::optional<std::pair<Instruction, Access>> overtaken;
  bool autoSyncHelps = false;
  for (const Pipe from : {Pipe::kScalar, Pipe::kVector, Pipe::kLoad, Pipe::kStore}) {
    if (from == Pipe::kScalar && to == Pipe::kScalar) continue;
    bool needsSync = false;
    for (const Access kind : {Access::kWrite, Access::kRead}) {
      if (kind == Access::kRead && access == Access::kRead) continue;
      const auto check = [&](Range whole, const Touched& earlier) {
        if (IsCompleteFor(to, earlier) || (from == to && earlier.number == now.number)) return;
        const bool isLook = from == Pipe::kScalar && kind == Access::kRead;
        if (isLook && whole.Bytes() <= polledBytes) return;
        const bool compilerCanSync =
            CompilerSynchronises(from, to) && !now.isScalarAtomic && !earlier.isScalarAtomic;
        if (core_.autoSync && compilerCanSync) {
          needsSync = true;
        } else if (!overtaken || overtaken->first.tick < earlier.by.tick) {
          overtaken = {earlier.by, kind};
          autoSyncHelps = compilerCanSync;
        }
      };
      touched_[Index(from)][kind == Access::kWrite].ForEach(range, check);
      if (from == Pipe::kVector && to == from && kind == Access::kRead) {
        replacedReads_.ForEach(range, check);
      }
    }
    if (needsSync) InsertSync(from, to);
  }
  RangeMap<Touched>& latest = touched_[Index(to)][access == Access::kWrite];
  if (to == Pipe::kVector && access == Access::kRead) {
    latest.ForEach(range, [&](Range whole, const Touched& earlier) {
      if (earlier.number == now.number || IsCompleteFor(to, earlier)) return;
      replacedReads_.Assign(whole.Within(range), earlier);
    });
  }
  latest.Assign(range, now);
  if (!overtaken) return;
  const auto& [earlier, kind] = *overtaken;
  ReportRace(by, access, earlier, kind, autoSyncHelps);
  // As if it were there, so that one missing event is one finding.
  InsertSync(earlier.pipe, to);
}

void PipeChecker::ReportRace(const Instruction& later, Access access, const Instruction& earlier,
                             Access kind, bool autoSyncHelps) {
  const std::string first = NameOf(earlier.pipe);
  core_.Report({"pipe-race",
                "this " + NameOf(access) + " can overtake an earlier " + NameOf(kind) +
                    " of the same bytes; " + (autoSyncHelps ? "without auto_sync, " : "") +
                    "it needs " +
                    (earlier.pipe == later.pipe ? "PipeBarrier<PIPE_" + first + ">"
                                                : "the event " + first + "_" + NameOf(later.pipe)),
                {later, earlier}});
}

// Just before the current instruction, which runs on `to`.
void PipeChecker::InsertSync(Pipe from, Pipe to) {
  Clock finished = core_.Finish(from);
  if (from == to) --finished[Index(to)];
  core_.Await(to, finished);
}

void PipeChecker::CheckAllAreIdle() const {
  std::optional<Instruction> busy;
  for (const Pipe pipe : {Pipe::kVector, Pipe::kLoad, Pipe::kStore}) {
    for (const RangeMap<Touched>& accesses : touched_[Index(pipe)]) {
      accesses.ForEach({0, UINT64_MAX}, [&](Range, const Touched& touched) {
        if (IsCompleteFor(Pipe::kScalar, touched)) return;
        if (!busy || busy->tick < touched.by.tick) busy = touched.by;
      });
    }
  }
  if (!busy) return;
  ReportAt("not-drained",
           "this can still be running when the kernel returns into a fused one, where TPipe "
           "drains nothing; end with PipeBarrier<PIPE_ALL>",
           *busy);
}

}  // namespace cpu_model
