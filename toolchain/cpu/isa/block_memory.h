// The memory that a block runs in, which later blocks reuse.
#pragma once

#include <atomic>

#include "cpu_model/pointers.h"
#include "isa/mapping.h"

namespace cpu_model {

// One mapping for both parts, since a process may have only some 65,000.
class BlockMemory {
 public:
  explicit BlockMemory(uint64_t localBytes) : mapping_(kLocalOffset + localBytes, NextAddress()) {}

  Range Stack() const { return Range::At(mapping_.Whole().Data(), kStackBytes); }
  Range LocalBuffer() const {
    return {mapping_.Whole().begin + kLocalOffset, mapping_.Whole().end};
  }

 private:
  // The gap lets a hook tell the stack from all other memory by its distance from the hook's frame.
  static constexpr uint64_t kLocalOffset = 2 * kStackBytes;

  // On the device a local address is an offset, and kernels cast it to 32 bits. That gives the same
  // here if the local buffer starts at a multiple of 4 GiB, in a part of memory that is usually
  // free.
  static uint64_t NextAddress() {
    constexpr uint64_t kFirst = 0x2000, kCount = 0x3000;
    static std::atomic<uint64_t> made = 0;
    return ((kFirst + made++ % kCount) << 32) - kLocalOffset;
  }

  Mapping mapping_;
};

}  // namespace cpu_model
