// Lets a lane read what its peers offer, in as many rounds as its slots demand.
//
// Apart from signals, a rank writes only its own memory and reads that of its peers. It does not
// return while they still read its window, so the next launch may do as it likes with that. A
// short call uses an area of its own instead, and returns at once.
#pragma once

#include "base/copier.h"
#include "collective/lane.h"
#include "collective/share_offsets.h"

namespace hccl {

struct Offer {
  Shares shares;        // Which part of the input each peer reads.
  bool isCommon;        // All read the same part, so one copy serves them.
  bool isFromThisRank;  // Otherwise `shares` only says how the root's input is laid out.
  bool isOverwritten;   // By this rank's output, so peers must get a copy of it.
};

class Exchange {
 public:
  // What is left of the local buffer for the tiles.
  AICORE_INLINE static uint32_t FreeLocalBytes(const Call& call) {
    const Comm& comm = call.comm;
    const uint32_t tables = AddressCache::LocalBytes(comm.window.of, comm.size) +
                            AddressCache::LocalBytes(comm.spare.of, comm.size);
    return call.localBytes - Barrier::Bytes(comm) - tables - ShareOffsets::LocalBytes(comm);
  }

  // With `hasResults`, a round covers no more than a slot can hold, even if nothing is staged.
  AICORE_INLINE Exchange(const Call& call, const Lane& lane, const Offer& offer, bool hasResults,
                         Copier& copier)
      : call_(call),
        comm_(call.comm),
        lane_(lane),
        offer_(offer),
        hasResults_(hasResults),
        direct_(comm_.windowIsInput && !lane.IsShortCall()),
        inputs_(comm_.window.of, direct_ ? comm_.size : 0),
        staging_((lane.IsShortCall() ? comm_.shortCalls : comm_.Scratch()).of, comm_.size),
        barrier_(comm_),
        copier_(copier),
        firstStep_(lane.IsShortCall() ? 0 : barrier_.Step()) {}

  // True when every peer's next piece can be read; false once all ranks are through. One meeting
  // serves that piece of all repeats.
  AICORE_INLINE bool NextRound() {
    if (roundsBegun_ > 0 && ++repeat_ < call_.repeats.count) return true;
    repeat_ = 0;
    round_ = roundsBegun_++;
    if (!more_) {
      if (!lane_.IsShortCall()) barrier_.MeetWith(0);
      AscendC::PipeBarrier<PIPE_ALL>();  // In a fused kernel, TPipe drains nothing.
      return false;
    }
    for (;; direct_ = false) {
      const uint8_t flags = barrier_.MeetWith(Publish());
      more_ = flags & kMore;
      // One rank that overwrites its input makes all stage, so that their rounds stay alike.
      if (!direct_ || !(flags & kOverwritten)) break;
    }
    if (StagesOffsets()) offsets_.Fetch(comm_, staging_, lane_.SlotOffset(Step(), 0));
    return true;
  }

  // What this round covers of a share of that size.
  AICORE_INLINE Span PieceOf(uint64_t shareBytes) const {
    if (direct_ && !hasResults_) return lane_.StretchOf(shareBytes);
    return lane_.PieceOf(shareBytes, round_);
  }

  // Where that piece of the peer's offer to this rank is. Valid until the next meeting.
  AICORE_INLINE Address Source(uint32_t peer, Span piece) const {
    if (IsStagedFor(peer)) {
      return staging_[peer] + SlotOffset(Step(), comm_.rank, repeat_);
    }
    const uint64_t share =
        StagesOffsets() ? offsets_.In(peer) : offer_.shares.Of(comm_.rank).offset;
    const Address input = peer == comm_.rank ? call_.input : inputs_[peer];
    return input + share + piece.offset + repeat_ * call_.repeats.inputStride;
  }

  AICORE_INLINE Address Output() const {
    return call_.output + repeat_ * call_.repeats.outputStride;
  }

  // A rank puts its result at `OwnResult`, shares it, and then finds each peer's at `Result`.
  AICORE_INLINE Address OwnResult() const {
    return staging_[comm_.rank] + lane_.SlotOffset(Step() + 1, 0);
  }
  AICORE_INLINE void ShareResults() { barrier_.MeetWith(0); }
  AICORE_INLINE Address Result(uint32_t peer) const {
    return staging_[peer] + lane_.SlotOffset(Step(), 0);
  }

  // Ranks and lanes start at different peers, which keeps all links busy at once.
  AICORE_INLINE uint32_t PeerInTurn(uint32_t turn) const {
    return (comm_.rank + comm_.block + turn) % comm_.size;
  }

 private:
  static constexpr uint8_t kMore = 1, kOverwritten = 2;

  // Picks the bank. The window is free at each launch, so it starts with the one still in the
  // cache.
  AICORE_INLINE uint64_t Step() const { return barrier_.Step() - firstStep_; }

  // A rank needs no copy for itself, but its output may cover the input of a common offer.
  AICORE_INLINE bool IsStagedFor(uint32_t peer) const {
    return !direct_ && (peer != comm_.rank || offer_.isCommon);
  }

  AICORE_INLINE uint64_t SlotOffset(uint64_t step, uint32_t reader, uint32_t repeat) const {
    return lane_.SlotOffset(step, (offer_.isCommon ? 0 : reader) * call_.repeats.count + repeat);
  }

  // Makes this round's pieces readable, and returns the flags for the meeting.
  AICORE_INLINE uint8_t Publish() {
    uint8_t flags = offer_.isOverwritten ? kOverwritten : 0;
    const Address own = staging_[comm_.rank];
    const uint32_t readers = !offer_.isFromThisRank ? 0 : offer_.isCommon ? 1 : comm_.size;
    for (uint32_t reader = 0; reader < readers; ++reader) {
      const Span share = offer_.shares.Of(reader), piece = PieceOf(share.bytes);
      if (piece.End() < lane_.StretchOf(share.bytes).End()) flags |= kMore;
      const Address source = call_.input + share.offset + piece.offset;
      for (uint32_t repeat = 0; IsStagedFor(reader) && repeat < call_.repeats.count; ++repeat) {
        copier_.Queue(own + SlotOffset(Step() + 1, reader, repeat),
                      source + repeat * call_.repeats.inputStride, piece.bytes);
      }
    }
    copier_.Flush();
    if (StagesOffsets())
      offsets_.Publish(comm_, offer_.shares, own + lane_.SlotOffset(Step() + 1, 0));
    return flags;
  }

  // If peers read the input of a V form, there is one round, and it stages their offsets instead.
  // They fit, since the bank has a slot for each rank.
  AICORE_INLINE bool StagesOffsets() const { return direct_ && offer_.shares.AreListed(); }

  const Call& call_;
  const Comm& comm_;
  const Lane& lane_;
  const Offer& offer_;
  const bool hasResults_;
  bool direct_;                          // Peers read the input itself.
  const AddressCache inputs_, staging_;  // The barrier's constructor waits for these.
  Barrier barrier_;
  Copier& copier_;
  const uint64_t firstStep_;
  ShareOffsets offsets_;
  bool more_ = true;
  uint32_t repeat_ = 0;
  uint64_t round_ = 0;
  uint64_t roundsBegun_ = 0;
};

}  // namespace hccl
