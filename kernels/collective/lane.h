// One block's part of a collective: the same stretch of every share, and its own staging slots.
//
// A lane deals only with the lane of the same index on the other ranks. So blocks never wait for
// each other, they all do equal work, and any block count serves any rank count.
#pragma once

#include "collective/barrier.h"
#include "collective/call.h"

namespace hccl {

// Every rank comes to the same values.
class Lane {
 public:
  // A round stages `slots` pieces for each repeat, or `slotsIfDirect` where peers read the input.
  AICORE_INLINE Lane(const Call& call, uint64_t largestShare, uint32_t slots,
                     uint32_t slotsIfDirect)
      : index_(call.comm.block), ranks_(call.comm.size) {
    const Comm& comm = call.comm;
    const uint64_t worthwhile = Lesser(DivideUp(largestShare * comm.size, kWorthwhileBytes),
                                       DivideUp(largestShare, kBurstBytes));
    const uint64_t room = Lesser(comm.blocks, comm.signals.bytes / Barrier::SignalBytes(comm));
    const uint64_t wanted = Greater(Lesser(worthwhile, room), 1);

    count_ = Lesser(wanted, kEagerLanes);
    slotBytes_ = NeededSlotBytes(largestShare);
    bankBytes_ = comm.eager.bytes / (kDoubleBuffer * kEagerLanes);
    isEager_ = slots * call.repeats.count * slotBytes_ <= bankBytes_;
    firstBytes_ = slotBytes_;
    if (isEager_) return;

    const uint64_t pieces = (comm.windowIsInput ? slotsIfDirect : slots) * call.repeats.count;
    const uint64_t bytesPerSlot = comm.Scratch().bytes / (kDoubleBuffer * pieces);
    count_ = Lesser(wanted, bytesPerSlot / kUnitBytes);
    const uint64_t available = bytesPerSlot / count_;
    const uint64_t grain = available >= kBurstBytes ? kBurstBytes : kUnitBytes;
    slotBytes_ = Lesser(RoundDown(available, grain), NeededSlotBytes(largestShare));
    bankBytes_ = pieces * slotBytes_;
    // First rounds of different lengths put the lanes out of step: some read while others stage.
    const uint64_t staggered = RoundUp(slotBytes_ * (index_ + 1) / count_, kBurstBytes);
    firstBytes_ = bankBytes_ >= kStaggeredBytes ? Lesser(staggered, slotBytes_) : slotBytes_;
  }

  // How many links the lanes of a rank can keep busy, since each reads from one at a time.
  AICORE_INLINE uint32_t BusyLinks() const { return Lesser(Lesser(count_, ranks_), kMostLinks); }

  AICORE_INLINE bool IsIdle() const { return index_ >= count_; }
  // Whether it stages in the communicator's eager area, and not in its scratch area.
  AICORE_INLINE bool IsEager() const { return isEager_; }

  AICORE_INLINE Span StretchOf(uint64_t shareBytes) const {
    return Span{0, shareBytes}.Piece(index_, EvenStep(shareBytes, count_));
  }

  // The part of the stretch that a slot holds in this round.
  AICORE_INLINE Span PieceOf(uint64_t shareBytes, uint64_t round) const {
    const Span stretch = StretchOf(shareBytes), first = stretch.Piece(0, firstBytes_);
    if (round == 0) return first;
    return Span{first.End(), stretch.bytes - first.bytes}.Piece(round - 1, slotBytes_);
  }

  // Of what is written for a meeting. Odd and even steps have their own banks of slots, so that a
  // rank can write for one meeting while its peers still read what it wrote for the one before.
  AICORE_INLINE uint64_t SlotOffset(uint64_t step, uint32_t slot) const {
    return (index_ * kDoubleBuffer + step % kDoubleBuffer) * bankBytes_ + slot * slotBytes_;
  }

 private:
  static constexpr uint64_t kWorthwhileBytes = 8 * kKiB;  // Less does not repay a lane's signals.
  static constexpr uint64_t kStaggeredBytes = kMiB;       // Less does not repay another round.
  // Their banks have fixed places, since a peer may still be reading in the launch before.
  static constexpr uint32_t kEagerLanes = 16;
  static constexpr uint32_t kMostLinks = 8;

  AICORE_INLINE uint64_t NeededSlotBytes(uint64_t largestShare) const {
    const uint64_t stretch = Lesser(EvenStep(largestShare, count_), largestShare);
    return Greater(RoundUp(stretch, kUnitBytes), kUnitBytes);
  }

  uint32_t index_;
  uint32_t ranks_;
  uint32_t count_;
  bool isEager_;
  uint64_t slotBytes_;
  uint64_t firstBytes_;
  uint64_t bankBytes_;
};

}  // namespace hccl
