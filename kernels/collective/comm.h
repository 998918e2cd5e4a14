// The communicator as an algorithm sees it, whichever argument layout described it.
#pragma once

#include "base/transfer.h"

namespace hccl {

// An address for each rank, kept among the kernel's arguments or in global memory.
class AddressTable {
 public:
  AICORE_INLINE AddressTable() {}
  AICORE_INLINE explicit AddressTable(const Address* items) : items_(items) {}
  AICORE_INLINE AddressTable(Address table, uint32_t stride) : table_(table), stride_(stride) {}

  AICORE_INLINE Address operator[](uint32_t rank) const {
    return At(rank, Global<Address>(table_));
  }

  // The global memory that holds the items of so many ranks, if any does.
  AICORE_INLINE Span InMemory(uint32_t ranks) const {
    return {table_, items_ || ranks == 0 ? 0 : ((ranks - 1) * stride_ + 1) * sizeof(Address)};
  }

  // `memory` is a tensor with that content.
  template <typename Tensor>
  AICORE_INLINE Address At(uint32_t rank, const Tensor& memory) const {
    const Address item = items_ ? items_[rank] : memory.GetValue(rank * stride_);
    return item + shift_ + rank * shiftPerRank_;
  }

  AICORE_INLINE AddressTable Shifted(uint64_t bytes) const {
    AddressTable shifted = *this;
    shifted.shift_ += bytes;
    return shifted;
  }

  // Shifts each rank's address by `bytes` more than that of the rank before.
  AICORE_INLINE AddressTable Staggered(uint64_t bytes) const {
    AddressTable staggered = *this;
    staggered.shiftPerRank_ += bytes;
    return staggered;
  }

 private:
  const Address* items_ = nullptr;
  Address table_ = 0;
  uint32_t stride_ = 0;
  uint64_t shift_ = 0;
  uint64_t shiftPerRank_ = 0;
};

// Memory of one size that every rank has and every peer can reach.
struct SharedArea {
  AddressTable of;
  uint64_t bytes;

  AICORE_INLINE SharedArea Part(uint64_t offset, uint64_t partBytes) const {
    return {of.Shifted(offset), partBytes};
  }
};

struct Comm {
  uint32_t rank;
  uint32_t size;
  uint32_t block;
  uint32_t blocks;        // The same on every rank.
  SharedArea window;      // The host's data window.
  bool windowIsInput;     // Then it is each rank's input tensor, and read-only.
  SharedArea spare;       // The part of the flag area that the host may wipe between launches.
  SharedArea signals;     // The part that starts as zeros and that only barriers write.
  SharedArea shortCalls;  // The part in which those stage, and which nothing else may use.
  // If set, peers are reached only through this card, and `window` and `spare` are its two buffers.
  Address networkCard = 0;

  // Where data is staged. The spare part serves when the window is read-only or smaller.
  AICORE_INLINE const SharedArea& Scratch() const {
    return windowIsInput || window.bytes < spare.bytes ? spare : window;
  }
};

}  // namespace hccl
