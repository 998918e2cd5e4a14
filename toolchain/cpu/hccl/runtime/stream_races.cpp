#include "hccl/runtime/stream_races.h"

#include <algorithm>

#include "hccl/base/environment.h"
#include "hccl/runtime/findings.h"

namespace hccl_cpu {
namespace {

std::string Describe(const Accessor& party) {
  if (party.timeline == kHost) return Format("host: %s", party.what);
  return Format("device %d stream %p: %s%s%s%s", party.device, party.stream, party.what,
                party.place.At().c_str(), party.kernel ? ", in " : "",
                party.kernel ? party.kernel : "");
}

// Streams that have all failed already are not reported again.
void FailBoth(const Accessor& a, const Accessor& b, const char* kind, const std::string& message) {
  const auto isSound = [](const Accessor& party) { return party.failure && !party.failure->Get(); };
  if (!isSound(a) && !isSound(b)) return;
  const Error error =
      ReportFinding(a.kernel ? a.place : b.place, kind, message, {Describe(a), Describe(b)});
  for (const Accessor* party : {&a, &b}) {
    if (party->failure) party->failure->Set(error);
  }
}

const char* Verb(Access access) { return access == Access::kWrite ? "writes" : "reads"; }

}  // namespace

void AccessHistory::Add(Accessor accessor, const VectorClock& clock, Range range, Access access) {
  if (TheMachine().checks == Checks::kNone) return;
  accessor.tick = clock[accessor.timeline];
  const auto record = std::make_shared<const Accessor>(std::move(accessor));
  const std::lock_guard lock(mutex_);
  if (freedBy_) return ReportUseAfterFree(*record);
  const auto first = SplitAt(range.begin), end = SplitAt(range.end);
  for (auto cell = first; cell != end; ++cell) {
    auto& [write, reads] = cell->second;
    if (write && CanRace(*write, *record, clock)) {
      ReportRace(*record, access, *write, Access::kWrite, cell->first);
    }
    if (access == Access::kWrite) {
      for (const Record& read : reads) {
        if (!CanRace(*read, *record, clock)) continue;
        ReportRace(*record, access, *read, Access::kRead, cell->first);
      }
    } else {
      const auto isOwn = [&](const Record& read) { return read->timeline == record->timeline; };
      reads.erase(std::remove_if(reads.begin(), reads.end(), isOwn), reads.end());
      reads.push_back(record);
    }
  }
  if (access == Access::kRead) return;
  cells_.erase(std::next(first), end);
  first->second = {record, {}};
}

void AccessHistory::End(const char* function) {
  const VectorClock clock = HostClock();
  const std::lock_guard lock(mutex_);
  freedBy_ = function;
  for (auto& [address, cell] : cells_) {
    if (cell.write) cell.reads.push_back(cell.write);
    for (const Record& user : cell.reads) {
      if (clock[user->timeline] < user->tick) ReportUseAfterFree(*user);
    }
  }
  cells_.clear();
}

// Kernels can also order each other by flags, which only the checked machine follows. So it alone
// judges two kernels, and nothing judges a kernel against another device's stream.
bool AccessHistory::CanRace(const Accessor& earlier, const Accessor& later,
                            const VectorClock& clock) const {
  if (clock[earlier.timeline] >= earlier.tick) return false;
  if (earlier.timeline == kHost) {
    return later.device == device_ || clock[kHostThroughPeers] < earlier.tick;
  }
  if (later.timeline == kHost) return true;
  if (earlier.kernel && later.kernel) return false;
  return earlier.device == later.device || !(earlier.kernel || later.kernel);
}

AccessHistory::Cells::iterator AccessHistory::SplitAt(uint64_t address) {
  const auto next = cells_.upper_bound(address), cell = std::prev(next);
  return cell->first == address ? cell : cells_.emplace_hint(next, address, cell->second);
}

void AccessHistory::ReportRace(const Accessor& later, Access access, const Accessor& earlier,
                               Access earlierAccess, uint64_t address) const {
  const bool hasHost = later.timeline == kHost || earlier.timeline == kHost;
  FailBoth(later, earlier, "stream-race",
           Format("%s %s offset %lu of %s, %s %s it, and nothing orders the two; %s", later.what,
                  Verb(access), address - start_, name_.c_str(), earlier.what, Verb(earlierAccess),
                  hasHost ? "synchronise the stream first"
                          : "let one stream wait for an event of the other"));
}

void AccessHistory::ReportUseAfterFree(const Accessor& user) const {
  FailBoth(user, {freedBy_}, "use-after-free",
           Format("%s frees %s while %s can still use it; synchronise the stream first", freedBy_,
                  name_.c_str(), user.what));
}

}  // namespace hccl_cpu
