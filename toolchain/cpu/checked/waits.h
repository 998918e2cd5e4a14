// Tells the reads with which one block waits for a flag from those that take data.
//
// Nothing in a kernel marks a flag. A block waits on the bytes that it reads again after it has
// looked at them. So whether a read was a race may be known only when its block ends.
#pragma once

#include <set>
#include <vector>

#include "checked/shadow_memory.h"

namespace cpu_model {

// The places of each read and write of which the one has waited for the other.
using FlagPlaces = std::set<std::pair<Place, Place>>;

// A read that used the old value of some bytes, in no order with a small write that changes them.
struct Suspect {
  Range range;
  Instruction read;
  std::shared_ptr<WriteRecord> write;
  bool isComputed;           // The vector unit used them, and not the scalar unit.
  bool isUnflushed = false;  // The write came first, and only its write-back is in no order.
};

class Waits {
 public:
  // Call this as the block fetches a range from memory.
  void NoteFetch(Range range) {
    if (!polled_.Contains(range)) {
      for (const Range part : looked_.Within(range)) polled_.Add(part);
    }
    for (const Range part : tested_.Within(range)) polledByVector_.Add(part);
  }

  // These take the whole range that was fetched.
  void NoteLook(Range fetched) { looked_.Add(fetched); }
  void NoteComputation(Range fetched) { computed_.push_back(fetched); }

  // A block can also poll with the vector unit, say for a sum of flags. Data takes the same way, so
  // that counts only if the scalar unit reads something before the next fetch, and nothing is
  // stored.
  void NoteLocalRead() {
    for (const Range range : computed_) tested_.Add(range);
    computed_.clear();
  }
  void NoteWrite() {
    computed_.clear();
    tested_.Clear();
  }

  bool IsPolled(Range range, bool byVector) const {
    return polledByVector_.Contains(range) || (!byVector && polled_.Contains(range));
  }

  // A wait for "at least n" may pass at once, while the same counter goes on rising.
  bool IsExcused(const Suspect& suspect, const FlagPlaces& flags) const {
    return IsPolled(suspect.range, suspect.isComputed) ||
           (suspect.write->small && suspect.write->small->replacesSmall &&
            flags.count({PlaceOf(suspect.read), PlaceOf(suspect.write->by)}));
  }

  std::vector<Suspect> suspects;
  bool hasEnded = false;

 private:
  RangeSet looked_;
  RangeSet polled_;
  std::vector<Range> computed_;
  RangeSet tested_;
  RangeSet polledByVector_;
};

}  // namespace cpu_model
