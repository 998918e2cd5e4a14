#include "checked/race_checker.h"

#include <algorithm>

#include "checked/core.h"
#include "checked/grants.h"

namespace cpu_model {

RaceChecker::RaceChecker(RaceHistory& history, Core& core, Pipes& pipes, CoreId id)
    : history_(history),
      core_(core),
      pipes_(pipes),
      id_(id),
      knowledge_(history.order.AtStart(id.launch.stream)) {}

void RaceChecker::OnGlobalAccess(const CheckedCore&, const GlobalAccess& access) {
  using Route = GlobalAccess::Route;
  if (access.access == Access::kWrite) {
    waits_->NoteWrite();
    if (access.route == Route::kCache) return OnCachedWrite(access);
    if (access.route == Route::kWriteBack) CheckRestOfLine(access);
    return OnWrite(access);
  }
  if (access.route == Route::kCopyEngine) return OnLoad(access);
  if (access.route == Route::kAgent) return OnAgentRead(access);
  OnScalarRead(access);
}

// This settles what earlier loads into that part of the local buffer were for.
void RaceChecker::OnLocalAccess(const CheckedCore& core, Range range, Access access) {
  const bool isScalar = core.current.pipe == Pipe::kScalar;
  if (access == Access::kWrite) {
    // A flag is made by setting its first word. What a load left in the rest of it is no data.
    Range gone = range;
    if (isScalar) {
      gone = {range.begin / kUnitBytes * kUnitBytes, RoundUp(range.end, kUnitBytes)};
      loads_.ForEach(range, [&](Range whole, const std::shared_ptr<Load>& load) {
        if (load->local.Bytes() <= kFlagBytes) gone = Hull(gone, whole);
      });
    }
    return loads_.Erase(gone);
  }
  if (isScalar) waits_->NoteLocalRead();
  loads_.ForEach(range, [&](Range whole, const std::shared_ptr<Load>& load) {
    const Range local = whole.Within(range);
    const uint64_t begin = load->global.begin + (local.begin - load->local.begin);
    Use(*load, {begin, begin + local.Bytes()}, core.current.pipe);
  });
}

void RaceChecker::OnEnd(const CheckedCore&) {
  JudgeSuspects();
  history_.order.EndBlock(id_.launch.stream, *knowledge_);
}

void RaceChecker::JudgeSuspects() {
  waits_->hasEnded = true;
  for (Suspect& suspect : std::exchange(waits_->suspects, {})) Doubt(*waits_, std::move(suspect));
}

void RaceChecker::Acquire(const Release& release) {
  if (knowledge_.use_count() > 1) knowledge_ = std::make_shared<Knowledge>(*knowledge_);
  knowledge_->Learn(*release.others);
  knowledge_->Learn(release.core, release.own);
}

std::shared_ptr<ReadRecord> RaceChecker::NewRead(const Instruction& by,
                                                 ReadRecord::Kind kind) const {
  return std::make_shared<ReadRecord>(ReadRecord{by, Now(by.pipe), kind, waits_});
}

// Within one core, the pipes have their own check.
bool RaceChecker::IsOrdered(const Moment& moment, const Knowledge& knowledge) const {
  return moment.core == id_ || history_.order.IsBefore(moment, knowledge);
}

bool RaceChecker::IsOrdered(const WriteRecord& write, const Knowledge& knowledge) const {
  const auto isBefore = [&](const Moment& moment) { return IsOrdered(moment, knowledge); };
  return IsSeen(write) || isBefore(write.moment) ||
         (write.small &&
          std::any_of(write.small->sightings.begin(), write.small->sightings.end(), isBefore));
}

// Whether the write is sure to have landed before the line was read into the cache.
bool RaceChecker::IsInLine(const WriteRecord& write, const LineFill& fill) const {
  const auto isBefore = [&](const Moment& moment) {
    return moment.core == id_ ? moment.number <= fill.known.own[Index(moment.pipe)]
                              : history_.order.IsBefore(moment, *fill.known.others);
  };
  // A flag that the core has seen came through this line, or else before it.
  return isBefore(write.moment) || IsSeen(write) ||
         (write.small &&
          std::any_of(write.small->sightings.begin(), write.small->sightings.end(), isBefore));
}

bool RaceChecker::IsSeen(const WriteRecord& write) const {
  const auto isOurs = [&](const Moment& moment) { return moment.core == id_; };
  return write.small &&
         std::any_of(write.small->sightings.begin(), write.small->sightings.end(), isOurs);
}

bool RaceChecker::IsRegisters(Range range) const {
  const auto holdsIt = [&](const Grant& grant) {
    return grant.isRegisters && grant.range.Overlaps(range);
  };
  return std::any_of(core_.launch.grants.begin(), core_.launch.grants.end(), holdsIt);
}

void RaceChecker::ReportRace(const Instruction& later, const Instruction& earlier, Range range,
                             const char* how) const {
  if (core_.launch.hasUnseenPeers || IsRegisters(range)) return;
  core_.Report(
      {later.rank == earlier.rank ? "core-race" : "rank-race",
       Describe(core_.launch.grants, range) + how + ", and no flag or launch orders the two",
       {later, earlier}});
}

void RaceChecker::ReportSharedLine(const Instruction& scalar, const Instruction& other,
                                   Range range) const {
  if (core_.launch.hasUnseenPeers) return;
  ReportStale(scalar, other,
              "writing this scalar's 64-byte line back can undo the write to " +
                  Describe(core_.launch.grants, range) + "; give each writer its own line");
}

void RaceChecker::ReportStale(const Instruction& by, const Instruction& other,
                              const std::string& what) const {
  core_.Report({"stale-cache", what, {by, other}});
}

}  // namespace cpu_model
