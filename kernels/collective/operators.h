// The collectives. The V forms are the same functions, called with listed shares.
#pragma once

#include "collective/mailboxes.h"
#include "collective/patterns.h"

namespace hccl {

// Up to here a second barrier costs more than moving the whole array to every rank.
constexpr uint64_t kOneShotBytes = 64 * kKiB;

// Whether the one-share buffer lies on another rank's share of the buffer that holds them all.
AICORE_INLINE bool CoversPeersShare(const Call& call, Address one, Address all) {
  return one >= all && one < all + call.comm.size * call.bytes &&
         one != all + call.comm.rank * call.bytes;
}

AICORE_INLINE void AllGather(const Call& call) {
  const Shares own = Shares::Common(call.received.Of(call.comm.rank).bytes);
  Collect(call, 1, {own, CoversPeersShare(call, call.input, call.output)}, call.received);
}

AICORE_INLINE void AllToAll(const Call& call) {
  if (call.comm.networkCard) {
    return Mailboxes(call.comm).AllToAll(call.output, call.input, call.bytes);
  }
  Collect(call, call.comm.size, {call.sent, call.input == call.output}, call.received);
}

AICORE_INLINE void Scatter(const Call& call) {
  const Offer offer{call.comm.rank == call.root ? call.sent : Shares(),
                    CoversPeersShare(call, call.output, call.input)};
  Collect(call, call.comm.size, offer, Shares::OnlyOf(call.root, call.bytes));
}

AICORE_INLINE void BroadcastOneShot(const Call& call, uint64_t bytes) {
  const bool isRoot = call.comm.rank == call.root;
  Collect(call, 1, {Shares::Common(isRoot ? bytes : 0), false},
          Shares::OnlyOf(call.root, isRoot ? 0 : bytes));
}

// A large array is scattered first, so that the root's links carry only their part of it.
AICORE_INLINE void Broadcast(const Call& call) {
  const bool isRoot = call.comm.rank == call.root;
  if (call.bytes <= kOneShotBytes) {
    BroadcastOneShot(call, call.bytes);
  } else {
    CombineThenCollect<TakeRootsOffer>(call, /*offers=*/isRoot, /*collects=*/!isRoot);
  }
}

template <typename Arithmetic>
AICORE_INLINE void ReduceScatter(const Call& call) {
  const Offer offer{call.sent, CoversPeersShare(call, call.output, call.input)};
  Combine<ReduceOffers<Arithmetic>>(call, call.comm.size, offer,
                                    call.sent.Of(call.comm.rank).bytes);
}

template <typename Arithmetic>
AICORE_INLINE void AllReduceOneShot(const Call& call) {
  const Offer offer{Shares::Common(call.bytes), call.input == call.output};
  Combine<ReduceOffers<Arithmetic>>(call, 1, offer, call.bytes);
}

template <typename Arithmetic>
AICORE_INLINE void AllReduceTwoShot(const Call& call) {
  CombineThenCollect<ReduceOffers<Arithmetic>>(call, /*offers=*/true, /*collects=*/true);
}

template <typename Arithmetic>
AICORE_INLINE void AllReduce(const Call& call) {
  if (call.op == Operator::kReduceScatter) {  // Across 910B servers, a launch does one half.
    ReduceScatter<Arithmetic>(call);
  } else if (call.op == Operator::kAllGather) {
    AllGather(call);
  } else if (call.bytes <= kOneShotBytes) {
    AllReduceOneShot<Arithmetic>(call);
  } else {
    AllReduceTwoShot<Arithmetic>(call);
  }
}

template <typename Arithmetic>
AICORE_INLINE void Reduce(const Call& call) {
  CombineThenCollect<ReduceOffers<Arithmetic>>(call, /*offers=*/true,
                                               /*collects=*/call.comm.rank == call.root);
}

}  // namespace hccl
