// Notices that a block is spinning, so that polling loops need no change to run on the model.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "isa/memory.h"

namespace cpu_model {

class PollDetector {
 public:
  enum class Read { kNew, kUnchanged };

  // A range is hashed only from its second read on, so streaming through data costs nothing.
  Read Note(Range range) {
    const auto [seen, isFirst] = hashes_.try_emplace(range.begin);
    if (isFirst) return Read::kNew;
    const std::string_view content(reinterpret_cast<const char*>(range.Data()), range.Bytes());
    const size_t hash = std::hash<std::string_view>()(content);
    if (seen->second == hash) return Read::kUnchanged;
    seen->second = hash;
    return Read::kNew;
  }

  // A block that writes is working, not waiting.
  void Reset() { hashes_.clear(); }

 private:
  std::unordered_map<uint64_t, std::optional<size_t>> hashes_;
};

}  // namespace cpu_model
