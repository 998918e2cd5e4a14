// A core's write-back cache for scalar access to global memory, which nothing keeps coherent.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <vector>

#include "checked/observer.h"

namespace cpu_model {

constexpr uint64_t kLineBytes = 64;

struct CacheLine {
  using Bytes = std::bitset<kLineBytes>;

  // These take a range within the line.
  static Bytes MaskOf(Range range) {
    return ~Bytes{} >> (kLineBytes - range.Bytes()) << range.begin % kLineBytes;
  }
  uint8_t* At(Range range) { return &bytes[range.begin % kLineBytes]; }

  std::array<uint8_t, kLineBytes> bytes;
  Bytes isDirty;
  Bytes isRead;
  LineFill fill;
  Instruction lastWrite;
  uint32_t staleReads = 0;
};

// Calls `visit` with the part of the range that lies in each line.
template <typename Visitor>
void ForEachLine(Range range, Visitor visit) {
  while (range.Bytes() > 0) {
    const Range part{range.begin, std::min(range.end, RoundUp(range.begin + 1, kLineBytes))};
    visit(part);
    range.begin = part.end;
  }
}

class ScalarCache {
 public:
  CacheLine* Find(uint64_t address) {
    const auto line = lines_.find(StartOf(address));
    return line == lines_.end() ? nullptr : &line->second;
  }

  // A line lies within one page, so all of it can be read even where a buffer ends inside it.
  CacheLine& Fill(uint64_t address, LineFill fill) {
    CacheLine& line = lines_[StartOf(address)];
    std::copy_n(reinterpret_cast<const uint8_t*>(StartOf(address)), kLineBytes, line.bytes.begin());
    line.fill = std::move(fill);
    return line;
  }

  // Drops the lines that overlap the range. `writeBack` takes a line and each run of its dirty
  // bytes.
  template <typename WriteBack>
  void Evict(Range range, WriteBack writeBack) {
    auto entry = lines_.lower_bound(StartOf(range.begin));
    for (; entry != lines_.end() && entry->first < range.end; entry = lines_.erase(entry)) {
      auto& [start, line] = *entry;
      for (uint64_t first = 0, end = 1; line.isDirty.any() && first < kLineBytes; first = end++) {
        if (!line.isDirty[first]) continue;
        while (end < kLineBytes && line.isDirty[end]) ++end;
        writeBack(line, Range{start + first, start + end});
      }
    }
  }

  std::optional<Instruction> UnflushedWrite() const {
    for (const auto& [start, line] : lines_) {
      if (line.isDirty.any()) return line.lastWrite;
    }
    return std::nullopt;
  }

 private:
  static uint64_t StartOf(uint64_t address) { return address / kLineBytes * kLineBytes; }

  std::map<uint64_t, CacheLine> lines_;  // By address.
};

}  // namespace cpu_model
