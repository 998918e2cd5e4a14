// A block's local buffer, which puts off large loads, and a sum of them, and so saves most of a
// kernel's copying.
//
// A tile is usually loaded only to be stored or combined once, which can read the source instead.
// Likewise, the last step of a reduction can write to where its tile is stored.
// A source stays as it is until the block writes something, since peers wait for its signals.
#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "isa/launch.h"

namespace cpu_model::fast {

class LocalMemory {
 public:
  // Anything smaller is cheap to copy, and may be a signal.
  static constexpr uint64_t kLeastPutOffBytes = 4096;

  // `source` is in global memory.
  void PutOffLoad(Range local, const uint8_t* source) {
    ToWrite(local);
    loads_.push_back({local, source});
  }

  // It is put off if the load of `b` still is, and `a` is such a tile too or is the target.
  void Combine(Combination how, Range target, Range a, Range b);
  // False unless the tile is such a combination, which is then worked out in `global`.
  bool CombineInto(Range global, Range local);

  // The bytes in global memory, if their load is still put off; otherwise null.
  const uint8_t* SourceOf(Range local) const;
  const uint8_t* ToRead(Range local);
  // All of the bytes must then be written.
  uint8_t* ToWrite(Range local);
  // For a write to global memory, which may change a source. A small one may also be a signal that
  // lets a peer do so.
  const uint8_t* ToStore(Range local, Range target);
  void CatchUp();

 private:
  struct Load {
    Range target;
    const uint8_t* source;

    void CarryOut() const { std::memcpy(target.Data(), source, target.Bytes()); }
  };

  struct Combining {
    Combination how;
    Range target;
    const uint8_t* a;
    const uint8_t* b;

    void WriteTo(uint8_t* result) const;
  };

  void FinishCombining();
  void FinishLoadsFrom(Range global);
  template <typename Predicate>
  void RemoveIf(Predicate isOver);

  std::vector<Load> loads_;             // Their targets do not overlap.
  std::optional<Combining> combining_;  // Nor does its target overlap theirs.
};

}  // namespace cpu_model::fast
