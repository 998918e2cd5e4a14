// The collectives. The V forms are the same functions, called with listed shares.
#pragma once

#include "collective/mailboxes.h"
#include "collective/patterns.h"

namespace hccl {

// Whether a second meeting would cost more than moving the whole array to every rank.
AICORE_INLINE bool IsOneShotSize(const Call& call) {
  return call.bytes <= 64 * kKiB && call.bytes * call.comm.size <= 512 * kKiB;
}

// Whether the one-share buffer lies on another rank's share of the buffer that holds them all.
AICORE_INLINE bool CoversPeersShare(const Call& call, Address one, Address all) {
  return one >= all && one < all + call.comm.size * call.bytes &&
         one != all + call.comm.rank * call.bytes;
}

// The root's links carry the whole array anyway, so they are spared a part of its own.
AICORE_INLINE Shares PartsBesideRoot(const Call& call) {
  const uint32_t size = call.comm.size;
  if (size <= 2) return Shares::PartsOf(call.bytes, size);
  return Shares::PartsOf(call.bytes, size - 1).Skipping(call.root);
}

AICORE_INLINE Pattern AllGatherPattern(const Call& call) {
  const Offer offer{Shares::Common(call.received.Of(call.comm.rank).bytes), /*isCommon=*/true,
                    /*isFromThisRank=*/true, CoversPeersShare(call, call.input, call.output)};
  return Collect(call, offer, call.received);
}

AICORE_INLINE Pattern ReduceScatterPattern(const Call& call) {
  return Combine(call, {call.sent, /*isCommon=*/false, /*isFromThisRank=*/true,
                        CoversPeersShare(call, call.output, call.input)});
}

AICORE_INLINE Pattern OneShotPattern(const Call& call) {
  return Combine(call, {Shares::Common(call.bytes), /*isCommon=*/true, /*isFromThisRank=*/true,
                        call.input == call.output});
}

AICORE_INLINE Pattern TwoShotPattern(const Call& call) {
  return CombineThenCollect(Shares::PartsOf(call.bytes, call.comm.size), /*offers=*/true,
                            /*wantsResult=*/true);
}

AICORE_INLINE Pattern FromRootPattern(const Call& call, uint64_t bytes) {
  const bool isRoot = call.comm.rank == call.root;
  return Collect(call, {Shares::Common(bytes), /*isCommon=*/true, isRoot, /*isOverwritten=*/false},
                 Shares::OnlyOf(call.root, isRoot ? 0 : bytes));
}

AICORE_INLINE void AllGather(const Call& call) { Run(call, AllGatherPattern(call)); }

AICORE_INLINE void AllToAll(const Call& call) {
  if (call.comm.networkCard) {
    return Mailboxes(call.comm).AllToAll(call.output, call.input, call.bytes);
  }
  const Offer offer{call.sent, /*isCommon=*/false, /*isFromThisRank=*/true,
                    call.input == call.output};
  Run(call, Collect(call, offer, call.received));
}

AICORE_INLINE void Scatter(const Call& call) {
  const Offer offer{call.sent, /*isCommon=*/false, call.comm.rank == call.root,
                    CoversPeersShare(call, call.output, call.input)};
  Run(call, Collect(call, offer, Shares::OnlyOf(call.root, call.bytes)));
}

// A large array is scattered first, so that each of the root's links carries only a part of it.
AICORE_INLINE void Broadcast(const Call& call) {
  const bool isRoot = call.comm.rank == call.root;
  Run<TakeRootsOffer>(call, IsOneShotSize(call) || call.comm.size <= 2
                                ? FromRootPattern(call, call.bytes)
                                : CombineThenCollect(PartsBesideRoot(call), /*offers=*/isRoot,
                                                     /*wantsResult=*/!isRoot));
}

template <typename Arithmetic>
AICORE_INLINE void ReduceScatter(const Call& call) {
  Run<ReduceOffers<Arithmetic>>(call, ReduceScatterPattern(call));
}

template <typename Arithmetic>
AICORE_INLINE void AllReduceOneShot(const Call& call) {
  Run<ReduceOffers<Arithmetic>>(call, OneShotPattern(call));
}

template <typename Arithmetic>
AICORE_INLINE void AllReduceTwoShot(const Call& call) {
  Run<ReduceOffers<Arithmetic>>(call, TwoShotPattern(call));
}

AICORE_INLINE Pattern AllReducePattern(const Call& call) {
  // Across 910B servers, a launch does one half.
  if (call.op == Operator::kReduceScatter) return ReduceScatterPattern(call);
  if (call.op == Operator::kAllGather) return AllGatherPattern(call);
  return IsOneShotSize(call) ? OneShotPattern(call) : TwoShotPattern(call);
}

template <typename Arithmetic>
AICORE_INLINE void AllReduce(const Call& call) {
  Run<ReduceOffers<Arithmetic>>(call, AllReducePattern(call));
}

template <typename Arithmetic>
AICORE_INLINE void Reduce(const Call& call) {
  const bool isRoot = call.comm.rank == call.root;
  Run<ReduceOffers<Arithmetic>>(
      call, CombineThenCollect(PartsBesideRoot(call), /*offers=*/true, /*wantsResult=*/isRoot));
}

}  // namespace hccl
