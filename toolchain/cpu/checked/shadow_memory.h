// For each range of global memory, the accesses that a later one could still race with. It takes
// space only for what has been touched.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "checked/observer.h"
#include "isa/finding.h"
#include "isa/range_set.h"

namespace cpu_model {

// What some bytes held before a write.
struct OldValue {
  std::vector<uint8_t> bytes;
  std::optional<Moment> written;          // None if that was before any launch.
  std::shared_ptr<const OldValue> older;  // Null once it has been dropped.
  uint32_t age;                           // How many `older` ones there are.
};

struct WriteRecord {
  // A write short enough to be a flag.
  struct Small {
    Range range;
    Release release;
    OldValue old;
    bool replacesSmall;
    std::vector<Moment> sightings;  // Where a scalar unit saw it, which proves that it had landed.
  };

  Instruction by;
  Moment moment;
  bool isAtomic = false;
  bool isCached = false;                // A scalar write that has yet to be written back.
  std::optional<Moment> cachedAt = {};  // For a write-back, when the scalar unit wrote it.
  std::unique_ptr<Small> small = nullptr;
};

class Waits;

struct ReadRecord {
  enum class Kind : uint8_t {
    kLoad,       // What it was for shows only later.
    kScalar,     // The scalar unit has looked at all of it.
    kCopy,       // By an agent.
    kWriteBack,  // Of a cache line, which rewrites the bytes that it read.
  };

  Instruction by;
  Moment moment;
  Kind kind;
  std::shared_ptr<Waits> waits;  // Those of its block.

  // The parts of a load that went on to the scalar unit, and to the other pipes.
  RangeSet looked = {};
  Range computed = {};
  Range stored = {};
  // Small writes that came later, in no order with it. They matter if those bytes are then used.
  std::vector<std::pair<Range, std::shared_ptr<WriteRecord>>> overtakers = {};
};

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

// From the first to the last byte of the part where `bytes` differ from memory.
inline Range Differing(Range part, const uint8_t* bytes) {
  Range differing{};
  for (uint64_t i = 0; i < part.Bytes(); ++i) {
    if (bytes[i] != part.Data()[i]) differing = Hull(differing, Range::At(part.Data() + i, 1));
  }
  return differing;
}

class ShadowMemory {
 public:
  struct Cell {
    uint64_t end;
    std::vector<std::shared_ptr<WriteRecord>> writes;  // Several only if atomic or cached.
    std::vector<std::shared_ptr<ReadRecord>> reads;    // Since those writes.
  };

  // Calls `visit(part, cell)` for the cells that make up exactly this range.
  template <typename Visitor>
  void ForEach(Range range, Visitor visit) {
    auto cell = CellFrom(range.begin);
    for (uint64_t at = range.begin; at < range.end;) {
      if (cell == cells_.end() || cell->first > at) {
        const uint64_t end = cell == cells_.end() ? range.end : std::min(range.end, cell->first);
        cell = cells_.emplace_hint(cell, at, Cell{end, {}, {}});
      }
      if (cell->second.end > range.end) Split(cell, range.end);
      visit(Range{at, cell->second.end}, cell->second);
      at = cell->second.end;
      cell = std::next(JoinWithPrevious(cell));
    }
  }

  // Makes the range one cell with nothing but this write.
  void Overwrite(Range range, std::shared_ptr<WriteRecord> write) {
    const auto end = CellFrom(range.end);
    const auto first = CellFrom(range.begin);  // `ForEach` has visited it.
    cells_.erase(std::next(first), end);
    first->second.end = range.end;
    first->second.reads.clear();
    first->second.writes.assign(1, std::move(write));
  }

  void Forget(Range range) {
    const auto end = CellFrom(range.end);
    cells_.erase(CellFrom(range.begin), end);
  }

 private:
  using Cells = std::map<uint64_t, Cell>;

  Cells::iterator Split(Cells::iterator cell, uint64_t at) {
    const auto rest = cells_.emplace_hint(std::next(cell), at, cell->second);
    cell->second.end = at;
    return rest;
  }

  // A loop of scalar accesses shares one record, and so ends up with one cell.
  Cells::iterator JoinWithPrevious(Cells::iterator cell) {
    if (cell == cells_.begin()) return cell;
    const auto previous = std::prev(cell);
    Cell &a = previous->second, &b = cell->second;
    if (a.end != cell->first || a.writes != b.writes || a.reads != b.reads) return cell;
    a.end = b.end;
    cells_.erase(cell);
    return previous;
  }

  // The first cell that starts at or after the address, splitting one that spans it.
  Cells::iterator CellFrom(uint64_t address) {
    const auto next = cells_.lower_bound(address);
    if (next == cells_.begin() || std::prev(next)->second.end <= address) return next;
    return Split(std::prev(next), address);
  }

  Cells cells_;  // By their first address.
};

}  // namespace cpu_model
