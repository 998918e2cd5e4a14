// Lets machine code work on the scalar cache.
//
// The model hears of an access through a raw pointer just before it happens, and cannot redirect
// it. So it lays the cache's bytes over that part of memory, and takes them back, with any change,
// before another instruction or block can look.
#pragma once

#include <cstring>
#include <vector>

#include "checked/scalar_cache.h"

namespace cpu_model {

class Overlay {
 public:
  explicit Overlay(ScalarCache& cache) : cache_(cache) {}

  // The last two accesses may both be still to come, as the two sides of a struct's copy.
  void Add(Range range, Access access) {
    if (accesses_.size() == 2) accesses_.erase(accesses_.begin());
    accesses_.emplace_back(range, access);
  }
  void Forget() { accesses_.clear(); }

  void Lay() {
    for (const auto& access : accesses_) {
      ForEachLine(access.first, [&](Range part) { Lay(part, access.second); });
    }
  }

  void Lift() {
    for (const auto& [range, access, line, beneath] : patches_) {
      if (access == Access::kWrite) std::memcpy(line->At(range), range.Data(), range.Bytes());
    }
    for (; !patches_.empty(); patches_.pop_back()) {
      Put(patches_.back().beneath.data(), patches_.back().range);
    }
  }

 private:
  struct Patch {
    Range range;
    Access access;
    CacheLine* line;
    std::array<uint8_t, kLineBytes> beneath;
  };

  void Lay(Range part, Access access) {
    CacheLine* line = cache_.Find(part.begin);
    if (!line || (access == Access::kRead && IsInMemory(line->At(part), part))) return;
    Patch& patch = patches_.emplace_back(Patch{part, access, line, {}});
    std::memcpy(patch.beneath.data(), part.Data(), part.Bytes());
    Put(line->At(part), part);
  }

  // The memory may be read-only.
  static void Put(const uint8_t* bytes, Range range) {
    if (!IsInMemory(bytes, range)) std::memcpy(range.Data(), bytes, range.Bytes());
  }

  static bool IsInMemory(const uint8_t* bytes, Range range) {
    return std::memcmp(bytes, range.Data(), range.Bytes()) == 0;
  }

  ScalarCache& cache_;
  std::vector<std::pair<Range, Access>> accesses_;
  std::vector<Patch> patches_;
};

}  // namespace cpu_model
