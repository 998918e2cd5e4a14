// The race checker's rules for a write.
#include <algorithm>
#include <cstring>

#include "checked/grants.h"
#include "checked/race_checker.h"

namespace cpu_model {
namespace {

// Whether the write that is about to land leaves that part as it is.
bool KeepsValue(const GlobalAccess& write, Range part) {
  const uint8_t* bytes = write.bytes + (part.begin - write.range.begin);
  return !write.isAtomic && std::memcmp(bytes, part.Data(), part.Bytes()) == 0;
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
  const auto write =
      std::make_shared<WriteRecord>(WriteRecord{access.by, Now(access.by.pipe), access.isAtomic});
  const Clock finished = pipes_.BeforeLatest(access.by.pipe);
  if (range.Bytes() <= kFlagBytes) {
    write->small.reset(new WriteRecord::Small{range, Publish(finished), {}, false, {}});
    write->small->old.bytes.assign(range.Data(), range.Data() + range.Bytes());
  }
  history_.shadow.ForEach(range, [&](Range part, ShadowMemory::Cell& cell) {
    for (const auto& read : cell.reads) CheckAgainstRead(access, write, part, *read);
    const WriteRecord* replaced = nullptr;
    for (const auto& earlier : cell.writes) {
      CheckOverwrite(access, part, *earlier);
      if (!earlier->isCached) {
        replaced = earlier.get();
      } else if (access.fill && earlier->moment.core == id_) {
        write->cachedAt = earlier->moment;
      }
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
  const bool mayBePoll = write->small && (read.kind == ReadRecord::Kind::kLoad ||
                                          read.kind == ReadRecord::Kind::kScalar);
  if (mayBePoll && read.waits->IsPolled(part, read.computed.Overlaps(part)) &&
      !read.stored.Overlaps(part)) {
    return;
  }
  if (IsOrdered(read.moment, *knowledge_)) return;
  if (read.kind == ReadRecord::Kind::kWriteBack) return ReportSharedLine(read.by, access.by, part);
  if (!mayBePoll || read.stored.Overlaps(part)) {
    return ReportRace(access.by, read.by, part, " is written while a read can be under way");
  }
  const Range changed =
      access.isAtomic ? part : Differing(part, access.bytes + (part.begin - access.range.begin));
  if (changed.Bytes() == 0) return;
  if (read.kind == ReadRecord::Kind::kScalar)
    return Doubt(*read.waits, {changed, read.by, write, false});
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
        const bool isOwn = write->moment.core == id_ && write->cachedAt;
        if (isOwn || write->isCached || IsInLine(*write, *writeBack.fill)) continue;
        ReportSharedLine(writeBack.by, write->by, part);
      }
      if (!read) read = NewRead(writeBack.by, ReadRecord::Kind::kWriteBack);
      Remember(cell.reads, read,
               [&](const ReadRecord& earlier) { return earlier.kind == read->kind; });
    });
  }
}

}  // namespace cpu_model
