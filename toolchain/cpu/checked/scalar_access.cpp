// The checked core's scalar access to global memory: through its cache, and through raw pointers.
#include <cstring>

#include "checked/core.h"
#include "checked/grants.h"

namespace cpu_model {

void CheckedCore::ReadCached(void* value, Range global) {
  auto* bytes = static_cast<uint8_t*>(value);
  const Grant* grant = UseGlobal(global, Access::kRead);
  if (!grant) return SkipRead(bytes, global);
  if (grant->isConstant) {
    std::memcpy(bytes, global.Data(), global.Bytes());
    return;
  }
  ForEachLine(global, [&](Range part) {
    std::memcpy(bytes + (part.begin - global.begin), ReadLine(*grant, part), part.Bytes());
  });
}

void CheckedCore::WriteCached(Range global, const void* value) {
  if (!UseGlobal(global, Access::kWrite)) return;
  ForEachLine(global, [&](Range part) {
    const uint8_t* bytes = static_cast<const uint8_t*>(value) + (part.begin - global.begin);
    std::memcpy(WriteLine(part), bytes, part.Bytes());
  });
}

void CheckedCore::CleanCache(Range global) {
  cache_.Evict(global, [&](CacheLine& line, Range dirty) {
    Land({line.lastWrite, Route::kWriteBack, Access::kWrite, dirty, line.At(dirty), false,
          &line.fill});
  });
}

CacheLine& CheckedCore::FillLine(uint64_t address) {
  cacheHits_ = 0;
  return cache_.Fill(address, {current, raceChecker_.Publish(pipes_.Issued())});
}

const uint8_t* CheckedCore::ReadLine(const Grant& grant, Range part) {
  // A loop that reads nothing new may be a poll that never cleans the cache, or just long.
  constexpr uint32_t kHitsBeforeWaiting = 4093, kMostStaleReads = 64;
  CacheLine* line = cache_.Find(part.begin);
  const CacheLine::Bytes mask = CacheLine::MaskOf(part);
  const bool isStale = line && (line->isDirty & mask).none() &&
                       std::memcmp(line->At(part), part.Data(), part.Bytes()) != 0;
  if (isStale && ++line->staleReads > kMostStaleReads) {
    cpu_model::Report("stale-cache", kStaleLine, line->fill.by);
    CleanCache(part);
    line = nullptr;
  }
  if (!line) {
    WaitIfPolling(grant, part);
    line = &FillLine(part.begin);
  } else if (++cacheHits_ % kHitsBeforeWaiting == 0 && !isStale) {
    scheduler_.AwaitWrite(part);
  }
  const bool isRepeat = (line->isRead & mask).any();
  line->isRead |= mask;
  Tell({current, Route::kCache, Access::kRead, part, line->At(part), false, &line->fill, isRepeat});
  return line->At(part);
}

uint8_t* CheckedCore::WriteLine(Range part) {
  CacheLine* line = cache_.Find(part.begin);
  if (!line) line = &FillLine(part.begin);
  cacheHits_ = 0;
  line->isDirty |= CacheLine::MaskOf(part);
  line->lastWrite = current;
  Tell({current, Route::kCache, Access::kWrite, part, line->At(part), false, &line->fill});
  return line->At(part);
}

void CheckedCore::AccessThroughPointer(Range range, PointerUse use, const void* code) {
  constexpr uint64_t kNullBytes = 64 << 10;
  if (Range::At(this, sizeof(*this)).Contains(range) || arguments.Contains(range) ||
      range.Bytes() == 0) {
    return;
  }
  const Access access = IsWrite(use) ? Access::kWrite : Access::kRead;
  current.what =
      access == Access::kWrite ? "a write through a pointer" : "a read through a pointer";
  current.site = {};
  current.pipe = Pipe::kScalar;
  current.code = code;
  Issue();
  if (range.begin < kNullBytes) return;  // The process crashes, and that finding names this access.
  const Grant* grant = CheckPointerAccess(range, access);
  if (grant && (use == PointerUse::kReadPastCache || use == PointerUse::kWritePastCache)) {
    return AccessPastCache(*grant, range, access);
  }
  if (grant) {
    ForEachLine(range, [&](Range part) {
      access == Access::kWrite ? WriteLine(part) : ReadLine(*grant, part);
    });
    overlay_.Add(range, access);
  }
  overlay_.Lay();
}

void CheckedCore::AccessPastCache(const Grant& grant, Range range, Access access) {
  CleanCache(range);
  if (access == Access::kWrite) {
    directWrite_ = {current, range, {range.Data(), range.Data() + range.Bytes()}};
    return;
  }
  WaitIfPolling(grant, range);
  GlobalAccess read{current, Route::kPastCache, Access::kRead, range, range.Data()};
  read.isDirect = true;
  Tell(read);
}

void CheckedCore::SettlePointerAccesses() {
  overlay_.Lift();
  if (!directWrite_) return;
  // Observers hear of a write while memory still has the old bytes.
  auto [by, range, bytes] = *std::exchange(directWrite_, std::nullopt);
  std::swap_ranges(bytes.begin(), bytes.end(), range.Data());
  Land({by, Route::kPastCache, Access::kWrite, range, bytes.data()});
}

const Grant* CheckedCore::CheckPointerAccess(Range range, Access access) {
  if (buffer.Whole().Overlaps(range)) {
    if (!exposed_.Contains(range)) {
      const char* what = "the pointer has left the local tensor that it came from";
      if (!buffer.Whole().Contains(range)) Fail("local-out-of-bounds", what);
      cpu_model::Report("local-out-of-bounds", what);
    }
    access == Access::kWrite ? Write(range) : ReadValues(range);
    return nullptr;
  }
  if (!FindGrant(range, Access::kRead) && history_.statics.Check(current, range, access)) {
    return nullptr;
  }
  // The access cannot be skipped, so the block must not get to it.
  if (!FindGrant(range, access))
    Fail("out-of-bounds", ExplainRefusal(launch.grants, range, access));
  const Grant* grant = UseGlobal(range, access);
  return grant->isConstant ? nullptr : grant;
}

}  // namespace cpu_model
