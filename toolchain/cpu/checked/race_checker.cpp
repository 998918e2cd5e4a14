#include "checked/race_checker.h"

#include <algorithm>
#include <cstring>

#include "checked/core.h"
#include "checked/grants.h"

namespace cpu_model {
namespace {

void ReportRace(const Instruction& later, const Instruction& earlier, const std::string& what) {
  if (Core::Running()->launch.hasUnseenPeers) return;
  Core::Running()->Report({later.rank == earlier.rank ? "core-race" : "rank-race",
                           what + ", and no flag or launch orders the two",
                           {later, earlier}});
}

std::string Place(Range range) { return Describe(Core::Running()->launch.grants, range); }

// A later access by the same block and pipe stands in for an earlier one.
void Remember(Records& records, const std::shared_ptr<Record>& record) {
  for (auto& earlier : records) {
    const Instruction &a = earlier->by, &b = record->by;
    if (a.rank == b.rank && a.block == b.block && a.pipe == b.pipe) {
      earlier = record;
      return;
    }
  }
  records.push_back(record);
}

}  // namespace

RaceChecker::RaceChecker(Order& order, ShadowMemory& shadow, Pipes& pipes, CoreId core)
    : order_(order),
      shadow_(shadow),
      pipes_(pipes),
      core_(core),
      knowledge_(order.AtStart(core.launch.stream)) {}

void RaceChecker::OnLocalAccess(const CheckedCore& core, Range range, Access access) {
  UseLocal(core.current.pipe, core.Number(), range, access);
}

void RaceChecker::OnGlobalAccess(const CheckedCore&, const GlobalAccess& access) {
  using Route = GlobalAccess::Route;
  const auto& [by, route, kind, range, bytes, isAtomic] = access;
  const uint32_t number = pipes_.Latest(by.pipe);
  if (kind == Access::kWrite) {
    if (route == Route::kCache) return WriteToCache(by, number, range);
    return Write(by, number, pipes_.BeforeLatest(by.pipe), range, bytes, isAtomic);
  }
  if (route == Route::kCopyEngine) return Load(by, number, range, Range::At(bytes, range.Bytes()));
  if (route == Route::kAgent) return Load(by, number, range, {});
  Inspect(by, number, range);
}

template <typename OnFlag>
void RaceChecker::Read(const std::shared_ptr<Record>& read, Range range, OnFlag onFlag) {
  shadow_.ForEach(range, [&](Range part, ShadowMemory::Cell& cell) {
    for (const auto& write : cell.writes) {
      if (write->isCached) {
        // Until something orders it, this may be a poll for a flag that is about to be flushed.
        if (IsOrdered(*write, *knowledge_)) {
          Report("stale-cache",
                 "the scalar write to " + Place(part) + " needs DataCacheCleanAndInvalid first",
                 write->by);
        }
      } else if (write->IsFlag()) {
        onFlag(part, write);
      } else if (!IsOrdered(*write, *knowledge_)) {
        ReportRace(read->by, write->by, Place(part) + " is read while a write can be under way");
      }
    }
    Remember(cell.reads, read);
  });
}

void RaceChecker::Load(const Instruction& by, uint32_t instruction, Range range, Range local) {
  PendingLoad load{local, NewRecord(by, instruction), knowledge_, {}};
  Read(load.read, range, [&](Range part, const std::shared_ptr<Record>& write) {
    const uint64_t begin = local.begin + (part.begin - range.begin);
    load.flags.push_back({{begin, begin + part.Bytes()}, part, write});
  });
  loads_.push_back(std::move(load));
}

void RaceChecker::Inspect(const Instruction& by, uint32_t instruction, Range range) {
  Read(NewRecord(by, instruction), range,
       [&](Range, const std::shared_ptr<Record>& write) { See(*write, instruction); });
}

void RaceChecker::Write(const Instruction& by, uint32_t instruction, const Clock& finished,
                        Range range, const uint8_t* bytes, bool isAtomic) {
  const auto write = NewRecord(by, instruction);
  write->isAtomic = isAtomic;
  if (range.Bytes() <= kUnitBytes) {
    write->knowledge = knowledge_;
    write->clock = finished;
  }
  shadow_.ForEach(range, [&](Range part, ShadowMemory::Cell& cell) {
    for (const auto& read : cell.reads) {
      const bool mayBePoll = write->IsFlag() && !read->isData;
      if (mayBePoll || IsOrdered(*read, *knowledge_)) continue;
      ReportRace(by, read->by, Place(part) + " is written while a read can be under way");
    }
    for (const auto& earlier : cell.writes) {
      if ((isAtomic && earlier->isAtomic) || IsOrdered(*earlier, *knowledge_)) continue;
      // A cached write is checked when it lands. Equal bytes may land in either order.
      const uint8_t* mine = bytes + (part.begin - range.begin);
      const bool isSame =
          !isAtomic && !earlier->isAtomic && std::memcmp(mine, part.Data(), part.Bytes()) == 0;
      if (earlier->isCached || isSame) continue;
      ReportRace(by, earlier->by, Place(part) + " is written twice");
    }
    if (isAtomic) Remember(cell.writes, write);
  });
  if (!isAtomic) shadow_.Overwrite(range, write);
}

void RaceChecker::WriteToCache(const Instruction& by, uint32_t instruction, Range range) {
  const auto write = NewRecord(by, instruction);
  write->isCached = true;
  shadow_.ForEach(range, [&](Range, ShadowMemory::Cell& cell) { cell.writes.push_back(write); });
}

void RaceChecker::UseLocal(Pipe pipe, uint32_t instruction, Range local, Access access) {
  if (access == Access::kWrite) {
    const auto isGone = [&](const PendingLoad& load) { return load.local.Overlaps(local); };
    loads_.erase(std::remove_if(loads_.begin(), loads_.end(), isGone), loads_.end());
    return;
  }
  for (const PendingLoad& load : loads_) {
    if (!load.local.Overlaps(local)) continue;
    if (pipe != Pipe::kScalar) load.read->isData = true;
    for (const auto& [place, global, write] : load.flags) {
      if (!place.Overlaps(local)) continue;
      if (pipe == Pipe::kScalar) {
        See(*write, instruction);
      } else if (!IsOrdered(*write, *load.knowledge)) {
        ReportRace(load.read->by, write->by,
                   Place(global) + " is read while a write can be under way");
      }
    }
  }
}

std::shared_ptr<Record> RaceChecker::NewRecord(const Instruction& by, uint32_t instruction) const {
  const auto record = std::make_shared<Record>();
  record->by = by;
  record->moment = {core_, by.pipe, instruction};
  return record;
}

// Seeing a flag says nothing of its writer's other stores, unless the writer had waited for them.
void RaceChecker::See(Record& flag, uint32_t instruction) {
  const auto isOurs = [&](const Moment& sighting) { return sighting.core == core_; };
  if (std::any_of(flag.sightings.begin(), flag.sightings.end(), isOurs)) return;
  flag.sightings.push_back({core_, Pipe::kScalar, instruction});
  Acquire({flag.knowledge, flag.moment.core, flag.clock});
}

void RaceChecker::Acquire(const Release& release) {
  if (knowledge_.use_count() > 1) knowledge_ = std::make_shared<Knowledge>(*knowledge_);
  knowledge_->Learn(*release.others);
  knowledge_->Learn(release.core, release.own);
}

// Within one core, the pipes have their own check.
bool RaceChecker::IsOrdered(const Record& earlier, const Knowledge& knowledge) const {
  const auto isBefore = [&](const Moment& moment) {
    return moment.core == core_ || order_.IsBefore(moment, knowledge);
  };
  return isBefore(earlier.moment) ||
         std::any_of(earlier.sightings.begin(), earlier.sightings.end(), isBefore);
}

}  // namespace cpu_model
