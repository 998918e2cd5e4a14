// The memory that a block runs in, which later blocks reuse.
#pragma once

#include "isa/mapping.h"

namespace cpu_model {

// One mapping for both parts, since a process may have only some 65,000.
class BlockMemory {
 public:
  explicit BlockMemory(uint64_t localBytes) : mapping_(kStackBytes + localBytes) {}

  Range Stack() const { return Range::At(mapping_.Whole().Data(), kStackBytes); }
  Range LocalBuffer() const { return {Stack().end, mapping_.Whole().end}; }

 private:
  static constexpr uint64_t kStackBytes = 256 << 10;

  Mapping mapping_;
};

}  // namespace cpu_model
