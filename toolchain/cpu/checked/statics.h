// The check for static and global variables that blocks share.
//
// On the device such a variable is in global memory, behind each core's own cache. Here all blocks
// of all ranks have one copy, so a kernel that relies on either would seem to work.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "isa/finding.h"
#include "isa/memory.h"

namespace cpu_model {

class Statics {
 public:
  // Returns false if the range is no part of a loaded object.
  bool Check(const Instruction& by, Range range, Access access);

 private:
  struct Segment {
    Range range;
    bool isWritable;
  };
  struct Users {
    std::optional<Instruction> writer;
    std::vector<Instruction> readers;  // Of at most two blocks.
  };

  const Segment* SegmentOf(Range range);

  std::vector<Segment> segments_;
  std::unordered_map<uint64_t, Users> users_;  // By address.
};

}  // namespace cpu_model
