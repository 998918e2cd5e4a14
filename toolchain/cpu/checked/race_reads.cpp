// The race checker's rules for a read, and for what becomes of the bytes that it fetched.
#include <algorithm>
#include <cstring>

#include "checked/grants.h"
#include "checked/race_checker.h"

namespace cpu_model {
namespace {

constexpr const char* kReadDuringWrite = " is read while a write can be under way";

}  // namespace

void RaceChecker::OnLoad(const GlobalAccess& access) {
  waits_->NoteFetch(access.range);
  auto read = NewRead(access.by, ReadRecord::Kind::kLoad);
  std::vector<Signal> signals = Read(access, read);
  loads_.Assign(access.Local(), std::make_shared<Load>(Load{access.range, access.Local(),
                                                            std::move(read), std::move(signals)}));
}

void RaceChecker::OnScalarRead(const GlobalAccess& access) {
  if (!access.isRepeat) waits_->NoteFetch(access.range);
  waits_->NoteLook(access.range);
  // An atomic operation is made for reading what others write meanwhile.
  const auto read = access.isAtomic
                        ? nullptr
                        : Shared(scalarReads_, access.by, pipes_.Latest(Pipe::kScalar),
                                 [&] { return NewRead(access.by, ReadRecord::Kind::kScalar); });
  for (const Signal& signal : Read(access, read)) {
    Use(access.by, signal, access.range, Pipe::kScalar);
  }
}

void RaceChecker::OnAgentRead(const GlobalAccess& access) {
  for (const Signal& signal : Read(access, NewRead(access.by, ReadRecord::Kind::kCopy))) {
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
      // The block may be about to wait for a flag that is about to be flushed.
      if (IsUnflushed(*write) && !waits_->IsPolled(part, false)) {
        if (write->small) ShowOldValue(access, part, *write);
        return Doubt(*waits_, {part, access.by, write, false, /*isUnflushed=*/true});
      }
      if (write->isCached) continue;  // It is checked when it lands.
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
  if (isOrdered) {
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

bool RaceChecker::IsUnflushed(const WriteRecord& write) const {
  if (write.isCached) return IsOrdered(write, *knowledge_);
  return write.cachedAt && IsOrdered(*write.cachedAt, *knowledge_) &&
         !IsOrdered(write, *knowledge_);
}

// The read could have come before the write, so on its first try the block is given the old value.
// If it is waiting for the new one, it will read again.
bool RaceChecker::ShowOldValue(const GlobalAccess& access, Range part,
                               const WriteRecord& write) const {
  if (access.isAtomic || access.isDirect || access.route == GlobalAccess::Route::kAgent)
    return false;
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
    return signal.at + kFlagBytes <= global.begin;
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
  if (!waits.hasEnded) return waits.suspects.push_back(std::move(suspect));
  if (suspect.isUnflushed) {
    return ReportStale(suspect.read, suspect.write->by,
                       "the scalar write to " + Describe(core_.launch.grants, suspect.range) +
                           " needs DataCacheCleanAndInvalid first");
  }
  ReportRace(suspect.read, suspect.write->by, suspect.range,
             suspect.isComputed ? kReadDuringWrite
                                : " is read, by a block that does not wait for it, while a write "
                                  "can be under way");
}

// Seeing a flag says nothing of its writer's other stores, unless the writer had waited for them.
void RaceChecker::See(WriteRecord& flag) {
  flag.small->sightings.push_back(Now(Pipe::kScalar));
  Acquire(flag.small->release);
}

}  // namespace cpu_model
