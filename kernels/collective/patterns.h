// The three ways in which data moves. Every collective is one of them with particular shares.
#pragma once

#include "base/reducer.h"
#include "collective/exchange.h"
#include "collective/host_reduction.h"

namespace hccl {

// Copies each peer's offer to where `expected` puts it in the output.
AICORE_INLINE void Collect(const Call& call, uint32_t slots, const Offer& offer,
                           const Shares& expected) {
  const Lane lane(call.comm, slots, call.bytes, call.repeats.count);
  if (lane.IsIdle()) return;
  Exchange exchange(call, lane, offer, Exchange::FreeLocalBytes(call));
  while (exchange.NextRound()) {
    for (uint32_t turn = 0; turn < call.comm.size; ++turn) {
      const uint32_t peer = exchange.PeerInTurn(turn);
      const Span share = expected.Of(peer);
      const Span piece = exchange.PieceOf(share.bytes);
      exchange.Copy(exchange.Output() + share.offset + piece.offset, exchange.Source(peer),
                    piece.bytes);
    }
  }
}

// A combiner makes one piece out of what the peers offer. This one reduces them in rank order.
template <typename Arithmetic>
class ReduceOffers {
 public:
  // Two tiles to copy and four to reduce.
  AICORE_INLINE static uint32_t CopierBytes(const Call& call) {
    return Exchange::FreeLocalBytes(call) / 3;
  }

  AICORE_INLINE explicit ReduceOffers(const Call& call)
      : operation_(call.reduceOp), reducer_(Exchange::FreeLocalBytes(call) - CopierBytes(call)) {}

  AICORE_INLINE void Into(Address target, Exchange& exchange, uint64_t bytes) {
    reducer_.Reduce(operation_, target, exchange, bytes);
  }

 private:
  HostReduction operation_;
  Reducer<Arithmetic> reducer_;
};

// This one takes the root's.
class TakeRootsOffer {
 public:
  AICORE_INLINE static uint32_t CopierBytes(const Call& call) {
    return Exchange::FreeLocalBytes(call);
  }

  AICORE_INLINE explicit TakeRootsOffer(const Call& call) : root_(call.root) {}

  AICORE_INLINE void Into(Address target, Exchange& exchange, uint64_t bytes) {
    exchange.Copy(target, exchange.Source(root_), bytes);
  }

 private:
  uint32_t root_;
};

// Combines what the peers offer to this rank, `bytes` from each, into the output.
template <typename Combiner>
AICORE_INLINE void Combine(const Call& call, uint32_t slots, const Offer& offer, uint64_t bytes) {
  const Lane lane(call.comm, slots, call.bytes, call.repeats.count);
  if (lane.IsIdle()) return;
  Exchange exchange(call, lane, offer, Combiner::CopierBytes(call));
  Combiner combiner(call);
  while (exchange.NextRound()) {
    const Span piece = exchange.PieceOf(bytes);
    combiner.Into(exchange.Output() + piece.offset, exchange, piece.bytes);
  }
}

// Each rank combines one part of the array, then collects the finished parts of the others. All
// have read a piece of the input before any writes that piece of the output, so it works in place.
template <typename Combiner>
AICORE_INLINE void CombineThenCollect(const Call& call, bool offers, bool collects) {
  const Comm& comm = call.comm;
  const Shares parts = Shares::PartsOf(call.bytes, comm.size);
  const Lane lane(comm, comm.windowIsInput ? 1 : comm.size, parts.Of(0).bytes);
  if (lane.IsIdle()) return;
  const Offer offer{offers ? parts : Shares(), false, lane.SlotBytes()};
  Exchange exchange(call, lane, offer, Combiner::CopierBytes(call));
  Combiner combiner(call);
  while (exchange.NextRound()) {
    const Span own = exchange.PieceOf(parts.Of(comm.rank).bytes);
    combiner.Into(exchange.Result(comm.rank), exchange, own.bytes);
    exchange.ShareResults();
    for (uint32_t turn = 0; collects && turn < comm.size; ++turn) {
      const uint32_t peer = exchange.PeerInTurn(turn);
      const Span part = parts.Of(peer);
      const Span piece = exchange.PieceOf(part.bytes);
      exchange.Copy(call.output + part.offset + piece.offset, exchange.Result(peer), piece.bytes);
    }
  }
}

}  // namespace hccl
