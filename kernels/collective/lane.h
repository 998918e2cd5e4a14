// One block's part of a collective: the same stretch of every share, and its own staging slots.
//
// A lane deals only with the lane of the same index on the other ranks. So blocks never wait for
// each other, they all do equal work, and any block count serves any rank count.
#pragma once

#include "collective/barrier.h"

namespace hccl {

class Lane {
 public:
  // A round stages `slots` pieces for each repeat. All ranks must pass the same values.
  AICORE_INLINE Lane(const Comm& comm, uint32_t slots, uint64_t largestShare, uint32_t repeats = 1)
      : index_(comm.block), slots_(slots), repeats_(repeats) {
    const uint64_t bytesPerSlot = comm.Scratch().bytes / (kDoubleBuffer * slots * repeats);
    const uint64_t room =
        Lesser(bytesPerSlot / kUnitBytes, comm.signals.bytes / Barrier::Bytes(comm));
    const uint64_t wanted = Greater(DivideUp(largestShare, kWorthwhileBytes), 1);
    count_ = Lesser(Lesser(comm.blocks, room), wanted);

    const uint64_t available = bytesPerSlot / count_;
    const uint64_t needed = Greater(EvenStep(largestShare, count_), kBurstBytes);
    const uint64_t grain = available >= kBurstBytes ? kBurstBytes : kUnitBytes;
    slotBytes_ = Lesser(RoundDown(available, grain), needed);
  }

  AICORE_INLINE bool IsIdle() const { return index_ >= count_; }
  AICORE_INLINE uint32_t Slots() const { return slots_; }
  AICORE_INLINE uint64_t SlotBytes() const { return slotBytes_; }

  AICORE_INLINE Span StretchOf(uint64_t shareBytes) const {
    return Span{0, shareBytes}.Piece(index_, EvenStep(shareBytes, count_));
  }

  // Within the scratch area. Odd and even rounds have their own slots, so that a rank can stage
  // one round while its peers still read the one before. The repeats of a slot follow it.
  AICORE_INLINE uint64_t SlotOffset(uint64_t round, uint32_t slot) const {
    const uint64_t bank = index_ * kDoubleBuffer + round % kDoubleBuffer;
    return (bank * slots_ + slot) * repeats_ * slotBytes_;
  }

 private:
  static constexpr uint64_t kWorthwhileBytes = 4096;  // Less does not repay a lane's signals.

  uint32_t index_;
  uint32_t count_;
  uint32_t slots_;
  uint32_t repeats_;
  uint64_t slotBytes_;
};

}  // namespace hccl
