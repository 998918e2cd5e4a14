// The three ways in which data moves. Every collective is one of them with particular shares.
#pragma once

#include "base/reducer.h"
#include "collective/exchange.h"
#include "collective/host_reduction.h"

namespace hccl {

struct Pattern {
  Offer offer;
  uint64_t largestShare;
  bool combines;
  bool collects;
  Shares collected;  // Where each peer's piece goes in the output.
};

// Copies each peer's offer to the output.
AICORE_INLINE Pattern Collect(const Call& call, const Offer& offer, const Shares& collected) {
  return {offer, call.bytes, /*combines=*/false, /*collects=*/true, collected};
}

// Combines what the peers offer to this rank into the output.
AICORE_INLINE Pattern Combine(const Call& call, const Offer& offer) {
  return {offer, call.bytes, /*combines=*/true, /*collects=*/false, {}};
}

// Each rank combines one part of the array, then collects the finished parts of the others. All
// have read a piece of the input before any writes that piece of the output, so it works in place.
AICORE_INLINE Pattern CombineThenCollect(const Shares& parts, bool offers, bool wantsResult) {
  return {{parts, /*isCommon=*/false, offers, /*isOverwritten=*/false},
          Greater(parts.Of(0).bytes, parts.Of(1).bytes),  // Rank 0 may be a root with no part.
          /*combines=*/true,
          /*collects=*/true,
          wantsResult ? parts : Shares()};
}

// A combiner makes one piece out of what the peers offer, and owns the tiles.
// This one reduces the offers in rank order.
template <typename Arithmetic>
class ReduceOffers {
 public:
  AICORE_INLINE ReduceOffers(const Call& call, const Lane& lane)
      : ranks_(call.comm.size),
        operation_(call.reduceOp),
        reducer_(Exchange::FreeLocalBytes(call), Batch(call, lane)) {}

  AICORE_INLINE Copier& GetCopier() { return reducer_.GetCopier(); }

  AICORE_INLINE void Into(Address target, const Exchange& exchange, Span piece) {
    reducer_.Reduce(operation_, target, Offers{exchange, piece, ranks_}, piece.bytes,
                    exchange.PeerInTurn(0));
  }

 private:
  // All ranks fold in the same order. So with a lane for each link, only a batch of all peers keeps
  // them all busy. Each operand must still get a burst of the tiles.
  AICORE_INLINE static uint32_t Batch(const Call& call, const Lane& lane) {
    if (lane.PeersPerTile() < Lane::kMostLinks) return Greater(lane.PeersPerTile(), 2);
    return Lesser(call.comm.size, Exchange::FreeLocalBytes(call) / (5 * kBurstBytes));
  }

  struct Offers {
    const Exchange& exchange;
    Span piece;
    uint32_t ranks;

    AICORE_INLINE uint32_t SourceCount() const { return ranks; }
    AICORE_INLINE Address Source(uint32_t peer) const { return exchange.Source(peer, piece); }
  };

  uint32_t ranks_;
  HostReduction operation_;
  Reducer<Arithmetic> reducer_;
};

// This one takes the root's.
class TakeRootsOffer {
 public:
  AICORE_INLINE TakeRootsOffer(const Call& call, const Lane&)
      : root_(call.root), copier_(Exchange::FreeLocalBytes(call)) {}

  AICORE_INLINE Copier& GetCopier() { return copier_; }

  AICORE_INLINE void Into(Address target, const Exchange& exchange, Span piece) {
    copier_.Copy(target, exchange.Source(root_, piece), piece.bytes);
  }

 private:
  uint32_t root_;
  Copier copier_;
};

// Visits the peers in laps of short slices, so that lanes spread evenly over the links.
AICORE_INLINE void CollectPieces(const Call& call, const Pattern& pattern, const Lane& lane,
                                 const Exchange& exchange, Copier& copier) {
  const uint64_t sliceBytes = RoundDown(copier.TileBytes() / lane.PeersPerTile(), kBurstBytes);
  for (uint64_t lap = 0, laps = 1; lap < laps; ++lap) {
    for (uint32_t turn = 0; turn < call.comm.size; ++turn) {
      const uint32_t peer = exchange.PeerInTurn(turn);
      const Span share = pattern.collected.Of(peer), piece = exchange.PieceOf(share.bytes);
      const Span slice = Span{0, piece.bytes}.Piece(lap, sliceBytes);
      if (slice.bytes == 0) continue;
      laps = Greater(laps, DivideUp(piece.bytes, sliceBytes));
      const Address source =
          pattern.combines ? exchange.Result(peer) : exchange.Source(peer, piece);
      copier.Queue(exchange.Output() + share.offset + piece.offset + slice.offset,
                   source + slice.offset, slice.bytes);
    }
  }
  copier.Flush();
}

// For a pattern that only collects, any combiner will do.
template <typename Combiner = TakeRootsOffer>
AICORE_INLINE void Run(const Call& call, const Pattern& pattern) {
  const Comm& comm = call.comm;
  const bool hasResults = pattern.combines && pattern.collects;
  const uint32_t slots = pattern.offer.isCommon ? 1 : comm.size;
  const Lane lane(call, pattern.largestShare, slots, hasResults ? 1 : slots);
  if (lane.IsIdle()) return;
  AscendC::TPipe pipe;
  Combiner combiner(call, lane);
  Exchange exchange(call, lane, pattern.offer, hasResults, combiner.GetCopier());
  while (exchange.NextRound()) {
    if (pattern.combines) {
      const Span own = exchange.PieceOf(pattern.offer.shares.Of(comm.rank).bytes);
      const Address target = hasResults ? exchange.OwnResult() : exchange.Output() + own.offset;
      combiner.Into(target, exchange, own);
      if (hasResults) exchange.ShareResults();
    }
    if (pattern.collects) CollectPieces(call, pattern, lane, exchange, combiner.GetCopier());
  }
}

}  // namespace hccl
