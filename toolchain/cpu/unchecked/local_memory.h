// A block's local buffer, which puts off large loads and so saves most of a kernel's copying.
//
// A tile is usually loaded only to be stored or combined once, which can read the source instead.
// The source stays as it is until the block writes something, since peers wait for its signals.
#pragma once

#include <cstring>
#include <vector>

#include "model/memory.h"

namespace cpu_model::unchecked {

class LocalMemory {
 public:
  // Anything smaller is cheap to copy, and may be a signal.
  static constexpr uint64_t kLeastPutOffBytes = 4096;

  explicit LocalMemory(uint8_t* start) : start_(start) {}

  // `source` is in global memory.
  void PutOffLoad(Local target, Range source) {
    loads_.push_back({Range::At(ToWrite(target, source.Bytes()), source.Bytes()), source.Data()});
  }

  // The bytes in global memory, if their load is still put off; otherwise null.
  const uint8_t* SourceOf(Local local, uint64_t bytes) const;
  const uint8_t* ToRead(Local local, uint64_t bytes);
  // All of the bytes must then be written.
  uint8_t* ToWrite(Local local, uint64_t bytes);
  // For any use.
  uint8_t* At(Local local) {
    if (!loads_.empty()) CatchUp();
    return start_ + local.offset;
  }

  // For a write to global memory, which may change a source or let a peer do so. The tile that is
  // being stored is data and no signal, so its load can wait longer.
  const uint8_t* ToStore(Local local, Range target);
  void CatchUp();
  // What a freed buffer holds does not matter.
  void Abandon(Local buffer) { ToWrite(buffer, buffer.bytes); }

 private:
  struct Load {
    Range target;
    const uint8_t* source;

    void CarryOut() const { std::memcpy(target.Data(), source, target.Bytes()); }
  };

  template <typename Predicate>
  void RemoveIf(Predicate isOver);

  uint8_t* const start_;
  std::vector<Load> loads_;  // Their targets do not overlap.
};

}  // namespace cpu_model::unchecked
