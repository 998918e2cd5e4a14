// A core's write-back cache for scalar access to global memory, which nothing keeps coherent.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <vector>

#include "isa/finding.h"
#include "isa/memory.h"

namespace cpu_model {

class ScalarCache {
 public:
  static constexpr uint64_t kLineBytes = 64;

  // Bytes that a write-back must put into memory.
  struct Dirt {
    Instruction write;
    Range range;
    std::vector<uint8_t> bytes;
  };

  // Reports where the device would return an old value. Returns whether this core wrote the value.
  bool Read(const Instruction& by, Range range, uint8_t* value);
  void Write(const Instruction& by, Range range, const uint8_t* value);
  // Drops the lines that overlap the range. Reports if writing one back would undo another write.
  std::vector<Dirt> Evict(Range range);

  std::optional<Instruction> UnflushedWrite() const;

 private:
  struct Line {
    std::array<uint8_t, kLineBytes> bytes;
    std::bitset<kLineBytes> isDirty;
    Instruction fill;
    Instruction lastWrite;
  };

  Line& LineOf(const Instruction& by, uint64_t address);

  std::map<uint64_t, Line> lines_;  // By address.
};

}  // namespace cpu_model
