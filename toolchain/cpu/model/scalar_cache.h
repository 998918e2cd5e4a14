// A core's write-back cache for scalar access to global memory, which nothing keeps coherent.
#pragma once

#include <bitset>
#include <map>
#include <optional>

#include "model/fault.h"
#include "model/memory.h"

namespace cpu_model {

class ScalarCache {
 public:
  static constexpr uint64_t kLineBytes = 64;

  // Bytes that a write-back must put into memory.
  struct Dirt {
    Act write;
    Range range;
    std::vector<uint8_t> bytes;
  };

  // Fails where the device would return an old value. Returns whether this core wrote the value.
  bool Read(const Act& act, Range range, uint8_t* value);
  void Write(const Act& act, Range range, const uint8_t* value);
  // Drops the lines that overlap the range. Fails if writing one back would undo another write.
  std::vector<Dirt> Evict(Range range);

  std::optional<Act> UnflushedWrite() const;

 private:
  struct Line {
    std::array<uint8_t, kLineBytes> bytes;
    std::bitset<kLineBytes> isDirty;
    Act fill;
    Act lastWrite;
  };

  Line& LineOf(const Act& act, uint64_t address);

  std::map<uint64_t, Line> lines_;  // By address.
};

}  // namespace cpu_model
