// For each range of global memory, the accesses that a later one could still race with.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "checked/order.h"
#include "isa/finding.h"
#include "isa/memory.h"

namespace cpu_model {

struct Record {
  Instruction by;
  Moment moment;

  // A write short enough to be a flag carries what its writer knew to be complete.
  std::shared_ptr<const Knowledge> knowledge;
  Clock clock{};
  std::vector<Moment> sightings;  // Where a scalar unit saw it, which proves that it had landed.
  bool isAtomic = false;
  bool isCached = false;  // A scalar write that has yet to be written back.

  bool isData = false;  // A read whose bytes went on to a vector instruction or a store.

  bool IsFlag() const { return knowledge != nullptr; }
};

using Records = std::vector<std::shared_ptr<Record>>;

class ShadowMemory {
 public:
  struct Cell {
    uint64_t end;
    Records writes;  // Several only if atomic.
    Records reads;   // Since those writes.
    bool isWritten = true;
  };

  // Calls `visit(part, cell)` for the cells that make up exactly this range.
  template <typename Visitor>
  void ForEach(Range range, Visitor visit) {
    auto cell = CellFrom(range.begin);
    for (uint64_t at = range.begin; at < range.end; at = cell++->second.end) {
      if (cell == cells_.end() || cell->first > at) {
        const uint64_t end = cell == cells_.end() ? range.end : std::min(range.end, cell->first);
        cell = cells_.emplace_hint(cell, at, Cell{end, {}, {}});
      }
      if (cell->second.end > range.end) Split(cell, range.end);
      visit(Range{at, cell->second.end}, cell->second);
    }
  }

  // Makes the range, which `ForEach` has visited, one cell with nothing but this write.
  void Overwrite(Range range, std::shared_ptr<Record> write) {
    const auto first = cells_.find(range.begin);
    cells_.erase(std::next(first), cells_.lower_bound(range.end));
    first->second.end = range.end;
    first->second.reads.clear();
    first->second.writes.assign(1, write);
  }

  // Forgets all accesses to the range.
  void Reset(Range range, bool isWritten) {
    if (range.Bytes() == 0) return;
    const auto end = CellFrom(range.end);
    cells_.erase(CellFrom(range.begin), end);
    if (!isWritten) cells_.emplace(range.begin, Cell{range.end, {}, {}, false});
  }

 private:
  using Cells = std::map<uint64_t, Cell>;

  Cells::iterator Split(Cells::iterator cell, uint64_t at) {
    const auto rest = cells_.emplace_hint(std::next(cell), at, cell->second);
    cell->second.end = at;
    return rest;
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
