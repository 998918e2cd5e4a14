// A value for each of some addresses, kept as few ranges.
#pragma once

#include <iterator>
#include <map>

#include "isa/memory.h"

namespace cpu_model {

// Adjacent ranges with equal values are joined.
template <typename Value>
class RangeMap {
 public:
  void Assign(Range range, const Value& value) {
    if (range.Bytes() == 0) return;
    auto entry = FirstEndingAfter(entries_, range.begin);
    if (entry != entries_.end() && entry->first == range.begin && entry->second.end == range.end) {
      entry->second.value = value;
    } else {
      entry = EraseFrom(entry, range);
      if (entry != entries_.begin() && Adjoins(std::prev(entry), range.begin, value)) {
        (--entry)->second.end = range.end;
      } else {
        entry = entries_.emplace_hint(entry, range.begin, Entry{range.end, value});
      }
    }
    if (entry != entries_.begin()) entry = JoinWithNext(std::prev(entry));
    JoinWithNext(entry);
  }

  void Erase(Range range) {
    if (range.Bytes() > 0) EraseFrom(FirstEndingAfter(entries_, range.begin), range);
  }

  // Calls `visit(whole, value)` for each entry that overlaps the range, in order.
  template <typename Visitor>
  void ForEach(Range range, Visitor visit) const {
    if (entries_.empty() || range.Bytes() == 0) return;
    auto entry = FirstEndingAfter(entries_, range.begin);
    for (; entry != entries_.end() && entry->first < range.end; ++entry) {
      visit(Range{entry->first, entry->second.end}, entry->second.value);
    }
  }

  // The first entry that overlaps the range, or an empty range.
  Range FirstIn(Range range) const {
    const auto entry = FirstEndingAfter(entries_, range.begin);
    if (entry == entries_.end() || entry->first >= range.end || range.Bytes() == 0) return {};
    return {entry->first, entry->second.end};
  }

  bool IsEmpty() const { return entries_.empty(); }
  void Clear() { entries_.clear(); }

 private:
  struct Entry {
    uint64_t end;
    Value value;
  };
  using Iterator = typename std::map<uint64_t, Entry>::iterator;

  template <typename Entries>
  static auto FirstEndingAfter(Entries& entries, uint64_t address) {
    const auto next = entries.upper_bound(address);
    return next != entries.begin() && std::prev(next)->second.end > address ? std::prev(next)
                                                                            : next;
  }

  static bool Adjoins(Iterator entry, uint64_t begin, const Value& value) {
    return entry->second.end == begin && entry->second.value == value;
  }

  // Returns the entry that now holds what the next one held.
  Iterator JoinWithNext(Iterator entry) {
    const auto next = std::next(entry);
    if (next == entries_.end() || !Adjoins(entry, next->first, next->second.value)) return next;
    entry->second.end = next->second.end;
    entries_.erase(next);
    return entry;
  }

  // Returns the first entry after the range.
  Iterator EraseFrom(Iterator entry, Range range) {
    while (entry != entries_.end() && entry->first < range.end) {
      if (entry->second.end > range.end) {
        entries_.emplace_hint(std::next(entry), range.end, entry->second);
      }
      if (entry->first < range.begin) {
        entry++->second.end = range.begin;
      } else {
        entry = entries_.erase(entry);
      }
    }
    return entry;
  }

  std::map<uint64_t, Entry> entries_;  // By their first address.
};

}  // namespace cpu_model
