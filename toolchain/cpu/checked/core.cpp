#include "checked/core.h"

#include <cstring>

#include "checked/grants.h"

namespace cpu_model {

CheckedCore::CheckedCore(Scheduler& scheduler, History& history, Barriers<Release>& barriers,
                         const Launch& launch, uint32_t rank, CoreId id, Range local)
    : Core(launch, rank, id.block, local),
      scheduler_(scheduler),
      history_(history),
      barriers_(barriers),
      raceChecker_(history.races, *this, pipes_, id),
      valueChecker_(history.unwritten) {}

template <typename Hook>
void CheckedCore::Tell(Hook hook) {
  hook(pipeChecker_);
  hook(raceChecker_);
  hook(valueChecker_);
  for (Observer* observer : history_.observers) hook(*observer);
}

void CheckedCore::Tell(const GlobalAccess& access) {
  Tell([&](auto& observer) { observer.OnGlobalAccess(*this, access); });
}

void CheckedCore::Run() {
  RunBody();
  SettlePointerAccesses();
  EndLine();
  events.CheckNoneIsLeft();
  vector.CheckNoMaskIsLeft();
  buffer.CheckNothingIsHeld();
  if (atomic) {
    ReportAt("atomic-left-on", "the next kernel would inherit this mode", atomic->setting);
  }
  if (launch.isFused) pipeChecker_.CheckAllAreIdle();
  DrainAll();
  CleanCache({0, UINT64_MAX});
  Tell([&](auto& observer) { observer.OnEnd(*this); });
}

void CheckedCore::Issue() {
  SettlePointerAccesses();
  if (!current.code) overlay_.Forget();
  history_.trace.Stamp(current);
  pipes_.Issue(current.pipe);
  cyclesPerRead_ = 0;
  Tell([&](auto& observer) { observer.OnIssue(*this); });
  if (history_.isInterrupted) Fail("hang", "the kernel keeps running and touches no new memory");
}

const uint8_t* CheckedCore::Read(Range local) {
  Tell([&](auto& observer) { observer.OnLocalAccess(*this, local, Access::kRead); });
  return local.Data();
}

uint8_t* CheckedCore::Write(Range local) {
  Tell([&](auto& observer) { observer.OnLocalAccess(*this, local, Access::kWrite); });
  return local.Data();
}

void CheckedCore::Move(Range target, Range source) {
  const uint8_t* bytes = Read(source);
  const std::vector<Gap> gaps = GapsIn(source);
  std::memmove(Write(target), bytes, target.Bytes());
  for (const auto& [range, cause] : gaps) {
    const Range copy = Range::At(target.Data() + (range.begin - source.begin), range.Bytes());
    valueChecker_.Remove(copy, cause.value_or(current));
  }
}

const uint8_t* CheckedCore::ReadValues(Range local) {
  const uint8_t* bytes = Read(local);
  valueChecker_.Require(local);
  return bytes;
}

void CheckedCore::Load(Range local, uint64_t address) {
  Fetch(Route::kCopyEngine, local.Data(), {address, address + local.Bytes()});
}

void CheckedCore::Store(uint64_t address, Range local) {
  const Range global{address, address + local.Bytes()};
  const uint8_t* bytes = Read(local);
  if (!UseGlobal(global, Access::kWrite)) return;
  scheduler_.Yield();
  Land(Route::kCopyEngine, global, bytes);
}

void CheckedCore::ReadUncached(void* value, Range global) {
  Fetch(Route::kPastCache, value, global);
}

void CheckedCore::WriteUncached(Range global, const void* value) {
  if (!UseGlobal(global, Access::kWrite)) return;
  scheduler_.Yield();
  Land(Route::kPastCache, global, value);
}

uint64_t CheckedCore::UpdateAtomically(Range global,
                                       const std::function<uint64_t(uint64_t)>& update) {
  uint64_t old = 0;
  const Grant* grant = UseGlobal(global, Access::kWrite);
  if (!grant) return old;
  WaitIfPolling(*grant, global);
  std::memcpy(&old, global.Data(), global.Bytes());
  Tell({current, Route::kPastCache, Access::kRead, global, reinterpret_cast<uint8_t*>(&old), true});
  uint64_t updated = update(old);
  if (std::memcmp(&updated, &old, global.Bytes()) == 0) return old;  // It may be a poll.
  Land({current, Route::kPastCache, Access::kWrite, global, reinterpret_cast<uint8_t*>(&updated),
        true});
  return old;
}

void CheckedCore::Copy(Range target, Range source) {
  Tell({current, Route::kAgent, Access::kRead, source, source.Data()});
  Land(Route::kAgent, target, source.Data());
}

void CheckedCore::Await(Pipe pipe, const Clock& finished) {
  pipes_.Await(pipe, finished);
  Tell([&](auto& observer) { observer.OnAwait(*this, pipe, finished); });
}

void CheckedCore::Arrive(uint32_t barrier, Pipe pipe) {
  Clock finished = pipes_.Finish(pipe);
  Join(finished, pipes_.Finish(Pipe::kScalar));
  barriers_.Arrive(barrier, current.block, raceChecker_.Publish(finished));
  Tell([&](auto& observer) { observer.OnArrive(*this, barrier, finished); });
  scheduler_.AnnounceWrite(Range::At(&barriers_, 1));
}

void CheckedCore::AwaitArrivals(uint32_t barrier, uint32_t blocks) {
  while (!barriers_.HaveArrived(barrier, current.block, blocks)) {
    scheduler_.AwaitWrite(Range::At(&barriers_, 1));
  }
  for (const Release& arrival : barriers_.Depart(barrier, current.block, blocks)) {
    raceChecker_.Acquire(arrival);
  }
  Tell([&](auto& observer) { observer.OnDepart(*this, barrier, blocks); });
  polls_.Reset();
}

// Counts instructions, so that a run repeats exactly. For a block that does nothing but read the
// clock it runs ever faster, so that even a long pause is soon over.
int64_t CheckedCore::Cycle() {
  constexpr uint64_t kMostCyclesPerRead = 1 << 20;
  cyclesPerRead_ = std::min(cyclesPerRead_ + cyclesPerRead_ / 8 + 1, kMostCyclesPerRead);
  idleCycles_ += cyclesPerRead_;
  if (history_.isInterrupted) Issue();
  return current.tick + idleCycles_;
}

void CheckedCore::Print(std::string_view text) {
  for (const char character : text) {
    if (line_.empty()) {
      line_ = "[rank " + std::to_string(current.rank) + " block " + std::to_string(current.block) +
              "] ";
    }
    if (character == '\n') {
      EndLine();
    } else {
      line_ += character;
    }
  }
}

void CheckedCore::EndLine() {
  if (!line_.empty()) scheduler_.Print(line_ + '\n');
  line_.clear();
}

void CheckedCore::Stop(Finding finding) {
  EndLine();
  SettlePointerAccesses();
  raceChecker_.JudgeSuspects();
  scheduler_.Stop(std::move(finding));
}

// The next access is usually to the same grant as the last, or to one soon after it.
const Grant* CheckedCore::FindGrant(Range range, Access access) {
  const std::vector<Grant>& grants = launch.grants;
  for (size_t tried = 0; tried < grants.size() && range.begin <= range.end; ++tried) {
    const Grant& grant = grants[lastGrant_];
    if (grant.range.Contains(range) && (access == Access::kRead || grant.access == access)) {
      return &grant;
    }
    if (++lastGrant_ == grants.size()) lastGrant_ = 0;
  }
  return nullptr;
}

const Grant* CheckedCore::UseGlobal(Range range, Access access) {
  constexpr uint64_t kPieceBytes = 1024;
  const Grant* grant = FindGrant(range, access);
  if (!grant) {
    cpu_model::Report("out-of-bounds", ExplainRefusal(launch.grants, range, access));
    history_.hasSkippedAccess = true;
  } else if (!grant->isConstant) {
    if (visited_.insert(range.begin / kPieceBytes).second) scheduler_.NoteProgress();
    if (launch.onAccess) launch.onAccess(current, range, access);
  }
  return grant;
}

// A block that polls outside its memory would never see what it waits for.
void CheckedCore::SkipRead(void* target, Range global) {
  if (polls_.Note({global.begin, global.begin}) == PollDetector::Read::kUnchanged) {
    scheduler_.AwaitWrite({});
  }
  std::memset(target, 0, global.Bytes());
}

void CheckedCore::Fetch(Route route, void* target, Range global) {
  const Grant* grant = UseGlobal(global, Access::kRead);
  if (!grant) {
    if (route == Route::kCopyEngine) Write(Range::At(target, global.Bytes()));
    return SkipRead(target, global);
  }
  WaitIfPolling(*grant, global);
  std::memcpy(target, global.Data(), global.Bytes());
  Tell({current, route, Access::kRead, global, static_cast<uint8_t*>(target)});
}

void CheckedCore::WaitIfPolling(const Grant& grant, Range range) {
  scheduler_.Yield();
  if (grant.access == Access::kWrite && polls_.Note(range) == PollDetector::Read::kUnchanged) {
    scheduler_.AwaitWrite(range);
  }
}

void CheckedCore::Land(Route route, Range range, const void* bytes) {
  const bool isAtomic = atomic && current.pipe == Pipe::kStore;
  Land({current, route, Access::kWrite, range, static_cast<uint8_t*>(const_cast<void*>(bytes)),
        isAtomic});
}

void CheckedCore::Land(const GlobalAccess& write) {
  Tell(write);
  if (write.isAtomic && write.by.pipe == Pipe::kStore) {
    Accumulate(write.range, write.bytes);
  } else {
    std::memmove(write.range.Data(), write.bytes, write.range.Bytes());
  }
  polls_.Reset();
  scheduler_.AnnounceWrite(write.range);
}

}  // namespace cpu_model
