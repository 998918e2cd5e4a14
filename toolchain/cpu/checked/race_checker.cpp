#include "checked/race_checker.h"

#include <algorithm>
#include <cstring>

#include "checked/core.h"
#include "checked/grants.h"

namespace cpu_model {
namespace {

using ReadKind = ReadRecord::Kind;

constexpr const char* kReadDuringWrite = " is read while a write can be under way";
constexpr const char* kWrittenDuringRead = " is written while a read can be under way";

// A later access by the same block and pipe stands in for an earlier one.
template <typename Record, typename Predicate>
void Remember(std::vector<std::shared_ptr<Record>>& records, const std::shared_ptr<Record>& record,
              Predicate canGo) {
  for (auto& earlier : records) {
    const Moment &a = earlier->moment, &b = record->moment;
    if (a.core.launch.stream == b.core.launch.stream && a.core.block == b.core.block &&
        a.pipe == b.pipe && canGo(*earlier)) {
      earlier = record;
      return;
    }
  }
  records.push_back(record);
}

// The record of the last access from that place, if no other pipe has waited for it since.
template <typename Record, typename Make>
std::shared_ptr<Record> Shared(std::vector<std::shared_ptr<Record>>& records, const Instruction& by,
                               uint32_t number, Make make) {
  if (!records.empty() && records.front()->moment.number != number) records.clear();
  for (const auto& record : records) {
    if (record->by.IsAtPlaceOf(by)) return record;
  }
  return records.emplace_back(make());
}

Range Hull(Range a, Range b) {
  return a.Bytes() == 0 ? b : Range{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

// Whether the write that is about to land leaves that part as it is.
bool KeepsValue(const GlobalAccess& write, Range part) {
  const uint8_t* bytes = write.bytes + (part.begin - write.range.begin);
  return !write.isAtomic && std::memcmp(bytes, part.Data(), part.Bytes()) == 0;
}

// From the first to the last byte of the part where `bytes` differ from memory.
Range Differing(Range part, const uint8_t* bytes) {
  Range differing{};
  for (uint64_t i = 0; i < part.Bytes(); ++i) {
    if (bytes[i] != part.Data()[i]) differing = Hull(differing, Range::At(part.Data() + i, 1));
  }
  return differing;
}

// Old values are kept until a reader has seen a newer one, and only so many.
void NoteReplaced(WriteRecord::Small& small, const WriteRecord& earlier) {
  constexpr uint32_t kMostOldValues = 16;
  small.old.written = earlier.moment;
  small.replacesSmall = earlier.small != nullptr;
  if (!earlier.small || !earlier.small->sightings.empty()) return;
  const auto& [range, release, old, replacesSmall, sightings] = *earlier.small;
  if (range.begin != small.range.begin || range.end != small.range.end) return;
  // The oldest is the one that a reader is most likely to know of.
  small.old.older = old.age < kMostOldValues ? std::make_shared<OldValue>(old) : old.older;
  small.old.age = small.old.older->age + 1;
}

}  // namespace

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
  if (access == Access::kWrite) return loads_.Erase(range);
  if (core.current.pipe == Pipe::kScalar) waits_->NoteLocalRead();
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

// Reads.

void RaceChecker::OnLoad(const GlobalAccess& access) {
  waits_->NoteFetch(access.range);
  auto read = NewRead(access.by, ReadKind::kLoad);
  std::vector<Signal> signals = Read(access, read);
  loads_.Assign(access.Local(), std::make_shared<Load>(Load{access.range, access.Local(),
                                                            std::move(read), std::move(signals)}));
}

void RaceChecker::OnScalarRead(const GlobalAccess& access) {
  if (!access.isRepeat) waits_->NoteFetch(access.range);
  waits_->NoteLook(access.range);
  // An atomic operation is made for reading what others write meanwhile.
  const auto read = access.isAtomic ? nullptr
                                    : Shared(scalarReads_, access.by, pipes_.Latest(Pipe::kScalar),
                                             [&] { return NewRead(access.by, ReadKind::kScalar); });
  for (const Signal& signal : Read(access, read)) {
    Use(access.by, signal, access.range, Pipe::kScalar);
  }
}

void RaceChecker::OnAgentRead(const GlobalAccess& access) {
  for (const Signal& signal : Read(access, NewRead(access.by, ReadKind::kCopy))) {
    Use(access.by, signal, access.range, Pipe::kStore);
  }
}

std::vector<RaceChecker::Signal> RaceChecker::Read(const GlobalAccess& access,
                                                   const std::shared_ptr<ReadRecord>& read) {
  std::vector<Signal> signals;
  history_.shadow.ForEach(access.range, [&](Range part, ShadowMemory::Cell& cell) {
    const auto isOwn = [&](const WritePointer& write) {
      return write->isCached && write->moment.core == id_;
    };
    if (access.fill && std::any_of(cell.writes.begin(), cell.writes.end(), isOwn)) return;
    for (const WritePointer& write : cell.writes) {
      auto signal = CheckAgainstWrite(access, part, write, write == cell.writes.back());
      if (signal) signals.push_back(std::move(*signal));
    }
    if (!read) return;
    Remember(cell.reads, read,
             [&](const ReadRecord& earlier) { return earlier.kind == read->kind; });
  });
  return signals;
}

std::optional<RaceChecker::Signal> RaceChecker::CheckAgainstWrite(const GlobalAccess& read,
                                                                  Range part,
                                                                  const WritePointer& write,
                                                                  bool isLatest) {
  const uint8_t* bytes = read.bytes + (part.begin - read.range.begin);
  const bool isOrdered = IsOrdered(*write, *knowledge_);
  const bool isOld = read.fill && std::memcmp(bytes, part.Data(), part.Bytes()) != 0;
  if (write->isCached) {
    // Until something orders it, this may be a poll for a flag that is about to be flushed.
    if (!isOrdered) return std::nullopt;
    ReportStale(read.by, write->by,
                "the scalar write to " + Describe(core_.launch.grants, part) +
                    " needs DataCacheCleanAndInvalid first");
  } else if (isOrdered) {
    if (read.fill && (!IsInLine(*write, *read.fill) || (isOld && isLatest))) {
      ReportStale(read.by, read.fill->by, kStaleLine);
    }
  } else if (!write->small) {
    ReportRace(read.by, write->by, part, kReadDuringWrite);
  } else if (isOld || (isLatest && ShowOldValue(read, part, *write))) {
    return Signal{part.begin, Differing(part, bytes), write, false};
  } else {
    return Signal{part.begin, part, write, true};
  }
  return std::nullopt;
}

// The read could have come before the write, so on its first try the block is given the old value.
// If it is waiting for the new one, it will read again.
bool RaceChecker::ShowOldValue(const GlobalAccess& access, Range part,
                               const WriteRecord& write) const {
  if (access.isAtomic || access.route == GlobalAccess::Route::kAgent) return false;
  if (waits_->IsPolled(part, false) || core_.launch.hasUnseenPeers || IsRegisters(part)) {
    return false;
  }
  for (const OldValue* old = &write.small->old; old; old = old->older.get()) {
    if (old->written && !IsOrdered(*old->written, *knowledge_)) continue;
    std::memcpy(access.bytes + (part.begin - access.range.begin),
                old->bytes.data() + (part.begin - write.small->range.begin), part.Bytes());
    return true;
  }
  return false;
}

void RaceChecker::Use(const Load& load, Range global, Pipe pipe) {
  ReadRecord& read = *load.read;
  if (pipe == Pipe::kScalar) {
    waits_->NoteLook(load.global);
    if (!waits_->IsPolled(global, false)) read.looked.Add(global);
  } else if (pipe == Pipe::kVector) {
    if (read.computed.Bytes() == 0) waits_->NoteComputation(load.global);
    read.computed = Hull(read.computed, global);
  } else {
    read.stored = Hull(read.stored, global);
  }
  const auto isBefore = [&](const Signal& signal) {
    return signal.at + kUnitBytes <= global.begin;
  };
  auto signal = std::partition_point(load.signals.begin(), load.signals.end(), isBefore);
  for (; signal != load.signals.end() && signal->at < global.end; ++signal) {
    Use(read.by, *signal, global, pipe);
  }
  for (const auto& [range, write] : read.overtakers) {
    Use(read.by, {range.begin, range, write, false}, global, pipe);
  }
}

void RaceChecker::Use(const Instruction& read, const Signal& signal, Range used, Pipe pipe) {
  if (!signal.range.Overlaps(used) || (signal.isShown && IsSeen(*signal.write))) return;
  const Range range = signal.range.Within(used);
  const bool isComputed = pipe == Pipe::kVector;
  if (pipe == Pipe::kStore) return ReportRace(read, signal.write->by, range, kReadDuringWrite);
  if (!signal.isShown || (isComputed && !waits_->IsPolled(range, true))) {
    return Doubt(*waits_, {range, read, signal.write, isComputed});
  }
  history_.flags.emplace(PlaceOf(read), PlaceOf(signal.write->by));
  See(*signal.write);
}

void RaceChecker::Doubt(Waits& waits, Suspect suspect) {
  if (waits.IsExcused(suspect, history_.flags)) return;
  if (waits.hasEnded) {
    return ReportRace(suspect.read, suspect.write->by, suspect.range,
                      " is read once, by a block that does not wait for it, while a write can be "
                      "under way");
  }
  waits.suspects.push_back(std::move(suspect));
}

// Seeing a flag says nothing of its writer's other stores, unless the writer had waited for them.
void RaceChecker::See(WriteRecord& flag) {
  flag.small->sightings.push_back(Now(Pipe::kScalar));
  Acquire(flag.small->release);
}

// Writes.

void RaceChecker::OnCachedWrite(const GlobalAccess& access) {
  const auto write = Shared(scalarWrites_, access.by, pipes_.Latest(Pipe::kScalar), [&] {
    return std::make_shared<WriteRecord>(WriteRecord{access.by, Now(Pipe::kScalar), false, true});
  });
  history_.shadow.ForEach(access.range, [&](Range, ShadowMemory::Cell& cell) {
    Remember(cell.writes, write, [](const WriteRecord& earlier) { return earlier.isCached; });
  });
}

void RaceChecker::OnWrite(const GlobalAccess& access) {
  const Range range = access.range;
  const auto write = std::make_shared<WriteRecord>(
      WriteRecord{access.by, Now(access.by.pipe), access.isAtomic, false, access.fill != nullptr});
  const Clock finished = pipes_.BeforeLatest(access.by.pipe);
  if (range.Bytes() <= kUnitBytes) {
    write->small.reset(new WriteRecord::Small{range, Publish(finished), {}, false, {}});
    std::memcpy(write->small->old.bytes.data(), range.Data(), range.Bytes());
  }
  history_.shadow.ForEach(range, [&](Range part, ShadowMemory::Cell& cell) {
    for (const auto& read : cell.reads) CheckAgainstRead(access, write, part, *read);
    const WriteRecord* replaced = nullptr;
    for (const auto& earlier : cell.writes) {
      CheckOverwrite(access, part, *earlier);
      if (!earlier->isCached) replaced = earlier.get();
    }
    if (write->small && replaced) NoteReplaced(*write->small, *replaced);
    if (!access.isAtomic) return;
    // The latest stays last, since only its old value can be shown.
    const auto isOurs = [&](const WritePointer& earlier) {
      return earlier->moment.core == id_ && earlier->moment.pipe == access.by.pipe &&
             !earlier->isCached;
    };
    cell.writes.erase(std::remove_if(cell.writes.begin(), cell.writes.end(), isOurs),
                      cell.writes.end());
    cell.writes.push_back(write);
  });
  if (!access.isAtomic) history_.shadow.Overwrite(range, write);
}

void RaceChecker::CheckAgainstRead(const GlobalAccess& access, const WritePointer& write,
                                   Range part, ReadRecord& read) {
  const bool mayBePoll =
      write->small && (read.kind == ReadKind::kLoad || read.kind == ReadKind::kScalar);
  if (mayBePoll && read.waits->IsPolled(part, read.computed.Overlaps(part)) &&
      !read.stored.Overlaps(part)) {
    return;
  }
  if (IsOrdered(read.moment, *knowledge_)) return;
  if (read.kind == ReadKind::kWriteBack) return ReportSharedLine(read.by, access.by, part);
  if (!mayBePoll || read.stored.Overlaps(part)) {
    return ReportRace(access.by, read.by, part, kWrittenDuringRead);
  }
  const Range changed =
      access.isAtomic ? part : Differing(part, access.bytes + (part.begin - access.range.begin));
  if (changed.Bytes() == 0) return;
  if (read.kind == ReadKind::kScalar) return Doubt(*read.waits, {changed, read.by, write, false});
  if (!read.waits->hasEnded) read.overtakers.emplace_back(changed, write);
  if (read.computed.Overlaps(changed)) {
    Doubt(*read.waits, {changed.Within(read.computed), read.by, write, true});
  }
  for (const Range looked : read.looked.Within(changed)) {
    Doubt(*read.waits, {looked, read.by, write, false});
  }
}

void RaceChecker::CheckOverwrite(const GlobalAccess& access, Range part,
                                 const WriteRecord& earlier) {
  if (access.isAtomic && earlier.isAtomic) return;
  const bool isOrdered = IsOrdered(earlier, *knowledge_);
  if (earlier.isCached) {
    // One that nothing orders is checked when it lands.
    if (!isOrdered || (access.fill && earlier.moment.core == id_)) return;
    ReportStale(access.by, earlier.by,
                "the scalar write to " + Describe(core_.launch.grants, part) +
                    " can land after this one; it needs DataCacheCleanAndInvalid first");
  } else if (!isOrdered && (earlier.isAtomic || !KeepsValue(access, part))) {
    // Equal bytes may land in either order.
    ReportRace(access.by, earlier.by, part, " is written twice");
  }
}

// A write-back puts all 64 bytes into memory, those that the core did not write as it found them.
void RaceChecker::CheckRestOfLine(const GlobalAccess& writeBack) {
  const uint64_t line = writeBack.range.begin / kLineBytes * kLineBytes;
  std::shared_ptr<ReadRecord> read;
  for (const Range rest :
       {Range{line, writeBack.range.begin}, Range{writeBack.range.end, line + kLineBytes}}) {
    history_.shadow.ForEach(rest, [&](Range part, ShadowMemory::Cell& cell) {
      for (const WritePointer& write : cell.writes) {
        const bool isOwn = write->moment.core == id_ && write->isWriteBack;
        if (isOwn || write->isCached || IsInLine(*write, *writeBack.fill)) continue;
        ReportSharedLine(writeBack.by, write->by, part);
      }
      if (!read) read = NewRead(writeBack.by, ReadKind::kWriteBack);
      Remember(cell.reads, read,
               [&](const ReadRecord& earlier) { return earlier.kind == read->kind; });
    });
  }
}

// Order.

std::shared_ptr<ReadRecord> RaceChecker::NewRead(const Instruction& by, ReadKind kind) const {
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

// Reports.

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
