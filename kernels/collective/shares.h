// Which bytes of a buffer belong to each rank.
#pragma once

#include "base/span.h"

namespace hccl {

// Larger than any buffer: stands for a size that not every rank knows.
constexpr uint64_t kUnboundedBytes = uint64_t{1} << 48;

class Shares {
 public:
  // No rank has anything.
  AICORE_INLINE Shares() {}

  AICORE_INLINE static Shares Strided(uint64_t bytes, uint64_t stride) {
    Shares shares;
    shares.bytes_ = bytes;
    shares.stride_ = stride;
    return shares;
  }

  // Every rank has the same leading bytes.
  AICORE_INLINE static Shares Common(uint64_t bytes) { return Strided(bytes, 0); }

  AICORE_INLINE static Shares OnlyOf(uint32_t rank, uint64_t bytes) {
    Shares shares = Common(bytes);
    shares.onlyRank_ = rank;
    return shares;
  }

  // One array cut into a part for each rank. The last parts may be short or empty.
  AICORE_INLINE static Shares PartsOf(uint64_t bytes, uint32_t ranks) {
    return CutEvery(EvenStep(bytes, ranks), bytes);
  }
  AICORE_INLINE static Shares CutEvery(uint64_t step, uint64_t bytes) {
    Shares shares = Strided(step, step);
    shares.end_ = bytes;
    return shares;
  }

  AICORE_INLINE static Shares Listed(const uint64_t* counts, const uint64_t* displacements,
                                     uint32_t elementBytes) {
    Shares shares = Packed(counts, 1, elementBytes);
    shares.displacements_ = displacements;
    return shares;
  }

  // Shares that follow each other, with every `countStride`-th count: a row or a column.
  AICORE_INLINE static Shares Packed(const uint64_t* counts, uint32_t countStride,
                                     uint32_t elementBytes) {
    Shares shares = Strided(elementBytes, countStride);
    shares.counts_ = counts;
    return shares;
  }

  // That rank has nothing, and each later one has the share of the rank before.
  AICORE_INLINE Shares Skipping(uint32_t rank) const {
    Shares shares = *this;
    shares.skippedRank_ = rank;
    return shares;
  }

  AICORE_INLINE bool AreListed() const { return counts_ != nullptr; }

  AICORE_INLINE Span Of(uint32_t rank) const {
    if (counts_) return {Displacement(rank) * bytes_, counts_[rank * stride_] * bytes_};
    if (rank == skippedRank_ || (onlyRank_ != kNoRank && rank != onlyRank_)) return {0, 0};
    const uint64_t offset = Lesser((rank > skippedRank_ ? rank - 1 : rank) * stride_, end_);
    return {offset, Lesser(bytes_, end_ - offset)};
  }

 private:
  static constexpr uint32_t kNoRank = ~uint32_t{0};

  AICORE_INLINE uint64_t Displacement(uint32_t rank) const {
    if (displacements_) return displacements_[rank];
    uint64_t sum = 0;
    for (uint32_t before = 0; before < rank; ++before) sum += counts_[before * stride_];
    return sum;
  }

  uint64_t bytes_ = 0;   // Of a share; with counts, of an element.
  uint64_t stride_ = 0;  // Between shares; with counts, between those.
  uint64_t end_ = kUnboundedBytes;
  uint32_t onlyRank_ = kNoRank;
  uint32_t skippedRank_ = kNoRank;
  const uint64_t* counts_ = nullptr;
  const uint64_t* displacements_ = nullptr;
};

}  // namespace hccl
