#include "checked/scalar_cache.h"

#include <cstring>

namespace cpu_model {
namespace {

uint8_t InMemory(uint64_t address) { return *reinterpret_cast<const uint8_t*>(address); }

}  // namespace

bool ScalarCache::Read(const Instruction& by, Range range, uint8_t* value) {
  bool isOwn = false;
  for (uint64_t address = range.begin; address < range.end; ++address) {
    Line& line = LineOf(by, address);
    const size_t index = address % kLineBytes;
    isOwn |= line.isDirty[index];
    if (!line.isDirty[index] && line.bytes[index] != InMemory(address)) {
      Report("stale-cache",
             "the value has changed since its line was cached; DataCacheCleanAndInvalid must come "
             "before this read",
             line.fill);
      line.bytes[index] = InMemory(address);  // So that a poll can end.
    }
    *value++ = line.bytes[index];
  }
  return isOwn;
}

void ScalarCache::Write(const Instruction& by, Range range, const uint8_t* value) {
  for (uint64_t address = range.begin; address < range.end; ++address) {
    Line& line = LineOf(by, address);
    line.bytes[address % kLineBytes] = *value++;
    line.isDirty.set(address % kLineBytes);
    line.lastWrite = by;
  }
}

std::vector<ScalarCache::Dirt> ScalarCache::Evict(Range range) {
  std::vector<Dirt> dirt;
  auto entry = lines_.lower_bound(range.begin / kLineBytes * kLineBytes);
  for (; entry != lines_.end() && entry->first < range.end; entry = lines_.erase(entry)) {
    const auto& [start, line] = *entry;
    for (size_t index = 0; line.isDirty.any() && index < kLineBytes; ++index) {
      const uint64_t address = start + index;
      if (line.isDirty[index]) {
        if (index == 0 || !line.isDirty[index - 1]) {
          dirt.push_back({line.lastWrite, {address, address}, {}});
        }
        dirt.back().range.end = address + 1;
        dirt.back().bytes.push_back(line.bytes[index]);
      } else if (line.bytes[index] != InMemory(address)) {
        ReportAt("stale-cache",
                 "writing this scalar's 64-byte line back would undo another write to the line",
                 line.lastWrite);
      }
    }
  }
  return dirt;
}

std::optional<Instruction> ScalarCache::UnflushedWrite() const {
  for (const auto& [start, line] : lines_) {
    if (line.isDirty.any()) return line.lastWrite;
  }
  return std::nullopt;
}

// A line lies within one page, so all of it can be read even where a buffer ends inside it.
ScalarCache::Line& ScalarCache::LineOf(const Instruction& by, uint64_t address) {
  const uint64_t start = address / kLineBytes * kLineBytes;
  const auto [entry, isNew] = lines_.try_emplace(start);
  if (isNew) {
    std::memcpy(entry->second.bytes.data(), reinterpret_cast<const void*>(start), kLineBytes);
    entry->second.fill = by;
  }
  return entry->second;
}

}  // namespace cpu_model
