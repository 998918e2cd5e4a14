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
  static constexpr uint32_t kMostLinks = 8;

  // A round stages `slots` pieces for each repeat, or `slotsIfDirect` where peers read the input.
  AICORE_INLINE Lane(const Call& call, uint64_t largestShare, uint32_t slots,
                     uint32_t slotsIfDirect)
      : index_(call.comm.block), ranks_(call.comm.size) {
    const Comm& comm = call.comm;
    const uint64_t worthwhile = Lesser(DivideUp(largestShare * comm.size, kWorthwhileBytes),
                                       DivideUp(largestShare, kBurstBytes));
    const uint64_t room = Lesser(comm.blocks, comm.signals.bytes / Barrier::SignalBytes(comm));
    const uint32_t wanted = Greater(Lesser(worthwhile, room), 1);

    UseShortCallArea(comm.shortCalls.bytes, wanted, largestShare);
    isShortCall_ = slots * call.repeats.count * slotBytes_ <= bankBytes_;
    if (isShortCall_) return;
    const uint32_t pieces = (comm.windowIsInput ? slotsIfDirect : slots) * call.repeats.count;
    UseScratch(comm.Scratch().bytes, wanted, largestShare, pieces);
  }

  AICORE_INLINE bool IsIdle() const { return index_ >= count_; }
  AICORE_INLINE bool IsShortCall() const { return isShortCall_; }

  // How many peers' data it loads into one tile. Taking them in turn keeps all links busy, which a
  // rank can do only with as many lanes.
  AICORE_INLINE uint32_t PeersPerTile() const { return Lesser(Lesser(count_, ranks_), kMostLinks); }

  AICORE_INLINE Span StretchOf(uint64_t shareBytes) const {
    return Span{0, shareBytes}.Piece(index_, EvenStep(shareBytes, count_));
  }

  // The part of the stretch that a slot holds in this round.
  AICORE_INLINE Span PieceOf(uint64_t shareBytes, uint64_t round) const {
    const Span stretch = StretchOf(shareBytes), first = stretch.Piece(0, firstRoundBytes_);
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
  static constexpr uint32_t kShortCallLanes = 16;

  // The banks have fixed places, since a peer may still be reading in the launch before.
  AICORE_INLINE void UseShortCallArea(uint64_t areaBytes, uint32_t wanted, uint64_t largestShare) {
    count_ = Lesser(wanted, kShortCallLanes);
    firstRoundBytes_ = slotBytes_ = NeededSlotBytes(largestShare);
    bankBytes_ = areaBytes / (kDoubleBuffer * kShortCallLanes);
  }

  AICORE_INLINE void UseScratch(uint64_t areaBytes, uint32_t wanted, uint64_t largestShare,
                                uint32_t pieces) {
    const uint64_t bytesPerSlot = areaBytes / (kDoubleBuffer * pieces);
    count_ = Lesser(wanted, bytesPerSlot / kUnitBytes);
    const uint64_t available = bytesPerSlot / count_;
    const uint64_t grain = available >= kBurstBytes ? kBurstBytes : kUnitBytes;
    slotBytes_ = Lesser(RoundDown(available, grain), NeededSlotBytes(largestShare));
    bankBytes_ = pieces * slotBytes_;
    // First rounds of different lengths put the lanes out of step: some read while others stage.
    const uint64_t staggered = RoundUp(slotBytes_ * (index_ + 1) / count_, kBurstBytes);
    firstRoundBytes_ = bankBytes_ >= kStaggeredBytes ? Lesser(staggered, slotBytes_) : slotBytes_;
  }

  AICORE_INLINE uint64_t NeededSlotBytes(uint64_t largestShare) const {
    const uint64_t stretch = Lesser(EvenStep(largestShare, count_), largestShare);
    return Greater(RoundUp(stretch, kUnitBytes), kUnitBytes);
  }

  uint32_t index_;
  uint32_t ranks_;
  uint32_t count_;
  bool isShortCall_;
  uint64_t slotBytes_;
  uint64_t firstRoundBytes_;
  uint64_t bankBytes_;
};

}  // namespace hccl
