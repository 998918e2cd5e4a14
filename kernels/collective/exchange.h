// Lets a lane read what its peers offer, in as many rounds as the scratch area demands.
//
// Apart from signals, a rank writes only its own memory and reads that of its peers. It does not
// return before they have finished, so the next launch may do as it likes with the window.
#pragma once

#include "base/copier.h"
#include "collective/call.h"
#include "collective/lane.h"

namespace hccl {

struct Offer {
  Shares shares;       // Which part of the input each peer reads.
  bool isOverwritten;  // By this rank's output, so peers must get a copy of it.
  // The most that a round covers when peers read the input itself.
  uint64_t directRoundBytes = kUnboundedBytes;
};

class Exchange {
 public:
  AICORE_INLINE static uint32_t FreeLocalBytes(const Call& call) {
    return call.localBytes - Barrier::Bytes(call.comm);
  }

  AICORE_INLINE Exchange(const Call& call, const Lane& lane, const Offer& offer,
                         uint32_t copierBytes)
      : call_(call),
        comm_(call.comm),
        lane_(lane),
        offer_(offer),
        barrier_(comm_),
        copier_(copierBytes),
        direct_(comm_.windowIsInput) {}

  // True when every peer's next piece can be read; false once all ranks are through. One meeting
  // serves that piece of all repeats.
  AICORE_INLINE bool NextRound() {
    if (roundsBegun_ > 0 && ++repeat_ < call_.repeats.count) return true;
    repeat_ = 0;
    if (!more_) {
      barrier_.Meet();
      return false;
    }
    round_ = roundsBegun_++;
    // One rank that overwrites its input makes all stage, so that their rounds stay alike.
    if (direct_) direct_ = !(Publish() & kOverwritten);
    if (!direct_) Publish();
    return true;
  }

  // What this round covers of a share of that size.
  AICORE_INLINE Span PieceOf(uint64_t shareBytes) const {
    const uint64_t step = direct_ ? offer_.directRoundBytes : lane_.SlotBytes();
    return lane_.StretchOf(shareBytes).Piece(round_, step);
  }

  AICORE_INLINE uint32_t SourceCount() const { return comm_.size; }

  // Where this round's piece from `peer` is. Valid until `ShareResults`.
  AICORE_INLINE Address Source(uint32_t peer) const {
    const uint64_t stride = IsStagedFor(peer) ? lane_.SlotBytes() : call_.repeats.inputStride;
    const uint64_t offset = (barrier_.NoteFrom(peer) >> kFlagBits) + repeat_ * stride;
    if (peer == comm_.rank && !IsStagedFor(peer)) return call_.input + offset;
    return (direct_ ? comm_.window : comm_.Scratch()).of[peer] + offset;
  }

  AICORE_INLINE Address Output() const {
    return call_.output + repeat_ * call_.repeats.outputStride;
  }

  // The slot of a rank's own share is never staged, so it can hold a result for the peers.
  AICORE_INLINE Address Result(uint32_t peer) const {
    return comm_.Scratch().of[peer] + lane_.SlotOffset(round_, 0);
  }
  AICORE_INLINE void ShareResults() { barrier_.Meet(); }

  // Ranks and lanes start at different peers, which keeps all links busy at once.
  AICORE_INLINE uint32_t PeerInTurn(uint32_t turn) const {
    return (comm_.rank + comm_.block + turn) % comm_.size;
  }

  AICORE_INLINE void Copy(Address target, Address source, uint64_t bytes) {
    copier_.Copy(target, source, bytes);
  }

 private:
  // A note holds these flags below the offset of the piece.
  static constexpr uint64_t kMore = 1, kOverwritten = 2, kFlagBits = 2;

  // With a single slot all ranks read the same copy; otherwise a rank needs none for itself.
  AICORE_INLINE bool IsStagedFor(uint32_t peer) const {
    return !direct_ && (peer != comm_.rank || (lane_.Slots() == 1 && comm_.size > 1));
  }

  // Tells each peer where its piece is, and returns the flags that any rank raised.
  AICORE_INLINE uint64_t Publish() {
    uint64_t flags = offer_.isOverwritten ? kOverwritten : 0;
    for (uint32_t peer = 0; peer < comm_.size; ++peer) {
      const uint64_t bytes = offer_.shares.Of(peer).bytes;
      if (PieceOf(bytes).End() < lane_.StretchOf(bytes).End()) flags |= kMore;
    }
    for (uint32_t distance = 0; distance < comm_.size; ++distance) {
      const uint32_t peer = (comm_.rank + distance) % comm_.size;
      barrier_.Post(peer, Expose(peer, distance) << kFlagBits | flags);
    }
    barrier_.ExchangeNotes();
    for (uint32_t peer = 0; peer < comm_.size; ++peer) flags |= barrier_.NoteFrom(peer);
    more_ = flags & kMore;
    return flags;
  }

  // Makes a peer's piece readable, and returns its offset in the scratch area or in the input.
  AICORE_INLINE uint64_t Expose(uint32_t peer, uint32_t distance) {
    const Span share = offer_.shares.Of(peer);
    const Span piece = PieceOf(share.bytes);
    const uint64_t inInput = share.offset + piece.offset;
    if (!IsStagedFor(peer)) return inInput;

    const uint64_t inScratch = lane_.SlotOffset(round_, distance % lane_.Slots());
    for (uint32_t repeat = 0; distance < lane_.Slots() && repeat < call_.repeats.count; ++repeat) {
      copier_.Copy(comm_.Scratch().of[comm_.rank] + inScratch + repeat * lane_.SlotBytes(),
                   call_.input + inInput + repeat * call_.repeats.inputStride, piece.bytes);
    }
    return inScratch;
  }

  const Call& call_;
  const Comm& comm_;
  const Lane& lane_;
  const Offer offer_;
  AscendC::TPipe pipe_;
  Barrier barrier_;
  Copier copier_;
  bool direct_;  // Peers read the input itself.
  bool more_ = true;
  uint32_t repeat_ = 0;
  uint64_t round_ = 0;
  uint64_t roundsBegun_ = 0;
};

}  // namespace hccl
