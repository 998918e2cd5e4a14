// The collectives of hccl.h: each checks its arguments and says what goes where.
#include <hccl/hccl.h>

#include "hccl/api/group.h"
#include "hccl/api/guard.h"
#include "hccl/base/handles.h"
#include "hccl/operators/collective.h"
#include "hccl/operators/session.h"

namespace hccl_cpu {
namespace {

Route CollectiveRoute(HcclComm comm, aclrtStream stream) {
  if (CallGroup* group = CallGroup::Open()) group->Admit(CallGroup::Kind::kCollective);
  return {comm, stream};
}

// To agree on a call, the ranks wait for each other, so this needs no kernel.
void EnqueueMeeting(const Route& route, const char* function, const char* arguments) {
  Communicator& communicator = *route.communicator;
  communicator.Enqueue(*route.stream, function, [=, &communicator](Stream& stream) {
    Session(communicator, stream, CallRecord(function, arguments)).Finish();
  });
}

void EnqueueEmptyCall(const Route& route, const char* function) {
  EnqueueMeeting(route, function, "a count of 0");
}

// It succeeds whatever its other arguments are, but takes its turn, so that no later call can pair
// with a peer's call of this turn.
HcclResult EmptyCall(HcclComm comm, aclrtStream stream,
                     const char* function = __builtin_FUNCTION()) {
  const auto communicator = Handles<Communicator>::Find(comm);
  const auto queue = Handles<Stream>::Find(stream);
  if (!communicator || !queue || queue->device != communicator->device) return HCCL_SUCCESS;
  return HcclCall([&] { EnqueueEmptyCall({comm, stream}, function); }, function);
}

// A block for each rank, `stride` elements apart.
Shares EvenShares(const Route& route, uint64_t count, uint64_t stride) {
  Shares shares;
  for (uint32_t rank = 0; rank < route.communicator->ranks; ++rank) {
    shares.counts[rank] = CheckedCount(count);
    shares.displacements[rank] = rank * stride;
  }
  return shares;
}

Shares Blocks(const Route& route, uint64_t count) { return EvenShares(route, count, count); }
Shares SameForAll(const Route& route, uint64_t count) { return EvenShares(route, count, 0); }

Shares OnlyFor(uint32_t rank, uint64_t count) {
  Shares shares;
  shares.counts[rank] = CheckedCount(count);
  return shares;
}

Shares ListedShares(const Route& route, const void* counts, const void* displacements) {
  const size_t bytes = route.communicator->ranks * sizeof(uint64_t);
  Shares shares;
  std::memcpy(shares.counts.data(), NotNull(counts, "a list of counts"), bytes);
  std::memcpy(shares.displacements.data(), NotNull(displacements, "a list of displacements"),
              bytes);
  for (uint32_t rank = 0; rank < route.communicator->ranks; ++rank) {
    uint64_t& displacement = shares.displacements[rank];
    if (CheckedCount(shares.counts[rank]) == 0) displacement = 0;
    if (displacement >> 44) Throw(HCCL_E_PARA, "a displacement of %lu is too large", displacement);
  }
  return shares;
}

// Blocks that follow each other, with every `stride`-th count: a row or a column of a matrix.
Shares PackedShares(const Route& route, const uint64_t* counts, uint32_t stride) {
  Shares shares;
  for (uint64_t rank = 0, end = 0; rank < route.communicator->ranks; ++rank) {
    shares.displacements[rank] = end;
    end += shares.counts[rank] = CheckedCount(counts[rank * stride]);
  }
  return shares;
}

uint64_t ExtentOf(const Route& route, const Shares& shares) {
  uint64_t extent = 0;
  for (uint32_t rank = 0; rank < route.communicator->ranks; ++rank) {
    if (shares.counts[rank] == 0) continue;
    extent = std::max(extent, shares.displacements[rank] + shares.counts[rank]);
  }
  return extent;
}

void CheckOwnCount(const Route& route, const Shares& shares, uint64_t count) {
  const uint32_t rank = route.communicator->rank;
  if (shares.counts[rank] == count) return;
  Throw(HCCL_E_PARA, "the count is %lu, but the list has %lu for this rank, %u", count,
        shares.counts[rank], rank);
}

void CheckSharesApart(const Route& route, const Shares& received) {
  const auto shareOf = [&](uint32_t rank) {
    return Range{received.displacements[rank],
                 received.displacements[rank] + received.counts[rank]};
  };
  for (uint32_t rank = 0; rank < route.communicator->ranks; ++rank) {
    for (uint32_t other = 0; other < rank; ++other) {
      if (!shareOf(rank).Overlaps(shareOf(other))) continue;
      Throw(HCCL_E_PARA,
            "what ranks %u and %u send would overlap in recvBuf; their displacements, %lu and %lu, "
            "must leave room for the counts",
            other, rank, received.displacements[other], received.displacements[rank]);
    }
  }
}

void CheckApart(const void* sendBuf, const void* recvBuf) {
  if (sendBuf && sendBuf == recvBuf) Throw(HCCL_E_PARA, "sendBuf and recvBuf must differ");
}

// An exchange whose two sides have types of different sizes moves bytes.
void ReceiveAs(Collective& call, const Dtype& recvType) {
  if (call.type->bytes == recvType.bytes) return;
  const auto scale = [](Shares& shares, uint32_t by) {
    for (uint64_t& count : shares.counts) count *= by;
    for (uint64_t& displacement : shares.displacements) displacement *= by;
  };
  scale(call.sent, call.type->bytes);
  scale(call.received, recvType.bytes);
  for (uint64_t& count : call.countMatrix) count *= call.type->bytes;
  call.type = &MovedType(HCCL_DATA_TYPE_UINT8);
}

Collective Reducing(const char* function, const char* op, uint32_t dataType, uint32_t reduceOp) {
  Collective call(function, op, ReducedType(dataType, reduceOp));
  call.reduceOp = reduceOp;
  return call;
}

// The shares say how large the buffers must be.
void Submit(const Route& route, Collective& call, const void* sendBuf, const void* recvBuf) {
  call.input =
      route.CheckedBuffer(sendBuf, ExtentOf(route, call.sent) * call.type->bytes, "sendBuf");
  call.output =
      route.CheckedBuffer(recvBuf, ExtentOf(route, call.received) * call.type->bytes, "recvBuf");
  if (call.Reduces() &&
      (call.input.range.begin | call.output.range.begin) % call.type->bytes != 0) {
    Throw(HCCL_E_PARA, "a reduction's buffers must be aligned to its elements of %u bytes",
          call.type->bytes);
  }
  EnqueueCollective(route, std::move(call));
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                         HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  if (count == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    Collective call = Reducing("HcclAllReduce", "all_reduce", dataType, op);
    call.count = count;
    call.sent = call.received = SameForAll(route, count);
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                      HcclReduceOp op, uint32_t root, HcclComm comm, aclrtStream stream) {
  if (count == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    Collective call = Reducing("HcclReduce", "reduce", dataType, op);
    call.count = count;
    call.root = route.CheckedRank(root, "the root");
    call.sent = OnlyFor(root, count);
    if (route.communicator->rank == root) call.received = SameForAll(route, count);
    Submit(route, call, sendBuf, NotNull(recvBuf, "recvBuf"));
  });
}

HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                             HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                             aclrtStream stream) {
  if (recvCount == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    Collective call = Reducing("HcclReduceScatter", "reduce_scatter", dataType, op);
    call.count = recvCount;
    call.sent = Blocks(route, recvCount);
    call.received = SameForAll(route, recvCount);
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls,
                              void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                              HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    const Shares sent = ListedShares(route, sendCounts, sendDispls);
    CheckOwnCount(route, sent, recvCount);
    if (ExtentOf(route, sent) == 0) return EnqueueEmptyCall(route, "HcclReduceScatterV");
    const Soc& soc = TheMachine().soc;
    if (op == HCCL_REDUCE_PROD && soc.generation != Generation::k950) {
      Throw(HCCL_E_NOT_SUPPORT, "on the %s it has no product", soc.name);
    }
    if (dataType == HCCL_DATA_TYPE_UINT64 || dataType == HCCL_DATA_TYPE_FP64) {
      Throw(HCCL_E_NOT_SUPPORT, "it takes neither UINT64 nor FP64");
    }
    if (dataType == HCCL_DATA_TYPE_INT64 && soc.generation == Generation::k910B) {
      Throw(HCCL_E_NOT_SUPPORT, "on the %s it does not take INT64", soc.name);
    }
    Collective call = Reducing("HcclReduceScatterV", "reduce_scatter_v", dataType, op);
    call.sent = sent;
    call.received = SameForAll(route, recvCount);
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root,
                         HcclComm comm, aclrtStream stream) {
  if (count == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    Collective call("HcclBroadcast", "broadcast", MovedType(dataType));
    call.count = count;
    call.root = route.CheckedRank(root, "the root");
    if (route.communicator->rank == root) call.sent = SameForAll(route, count);
    call.received = OnlyFor(root, count);
    call.input = call.output = route.CheckedBuffer(buf, count * call.type->bytes, "buf");
    EnqueueCollective(route, std::move(call));
  });
}

HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                       uint32_t root, HcclComm comm, aclrtStream stream) {
  if (recvCount == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    Collective call("HcclScatter", "scatter", MovedType(dataType));
    call.count = recvCount;
    call.root = route.CheckedRank(root, "the root");
    if (route.communicator->rank == root) call.sent = Blocks(route, recvCount);
    call.received = OnlyFor(root, recvCount);
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType,
                         HcclComm comm, aclrtStream stream) {
  if (sendCount == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    Collective call("HcclAllGather", "all_gather", MovedType(dataType));
    call.count = sendCount;
    call.sent = SameForAll(route, sendCount);
    call.received = Blocks(route, sendCount);
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                          const void* recvDispls, HcclDataType dataType, HcclComm comm,
                          aclrtStream stream) {
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    const Shares received = ListedShares(route, recvCounts, recvDispls);
    CheckOwnCount(route, received, sendCount);
    if (ExtentOf(route, received) == 0) return EnqueueEmptyCall(route, "HcclAllGatherV");
    CheckSharesApart(route, received);
    Collective call("HcclAllGatherV", "all_gather_v", MovedType(dataType));
    call.sent = SameForAll(route, sendCount);
    call.received = received;
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType,
                        const void* recvBuf, uint64_t recvCount, HcclDataType recvType,
                        HcclComm comm, aclrtStream stream) {
  if (sendCount == 0 && recvCount == 0) return EmptyCall(comm, stream);
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    CheckApart(sendBuf, recvBuf);
    if (sendCount != recvCount || sendType != recvType) {
      Throw(HCCL_E_PARA, "it sends %lu of type %d but receives %lu of type %d; they must be equal",
            sendCount, sendType, recvCount, recvType);
    }
    Collective call("HcclAlltoAll", "all_to_all", MovedType(sendType));
    call.count = sendCount;
    call.sent = call.received = Blocks(route, sendCount);
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                         HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                         const void* rdispls, HcclDataType recvType, HcclComm comm,
                         aclrtStream stream) {
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    CheckApart(sendBuf, recvBuf);
    Collective call("HcclAlltoAllV", "all_to_all_v", MovedType(sendType));
    call.sent = ListedShares(route, sendCounts, sdispls);
    call.received = ListedShares(route, recvCounts, rdispls);
    CheckSharesApart(route, call.received);
    ReceiveAs(call, MovedType(recvType));
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType,
                          const void* recvBuf, HcclDataType recvType, HcclComm comm,
                          aclrtStream stream) {
  return HcclCall([&] {
    const Route route = CollectiveRoute(comm, stream);
    const uint32_t rank = route.communicator->rank, ranks = route.communicator->ranks;
    const auto* matrix = static_cast<const uint64_t*>(NotNull(sendCountMatrix, "the matrix"));
    CheckApart(sendBuf, recvBuf);
    Collective call("HcclAlltoAllVC", "all_to_all_vc", MovedType(sendType));
    call.countMatrix.assign(matrix, matrix + ranks * ranks);
    call.sent = PackedShares(route, matrix + rank * ranks, 1);
    call.received = PackedShares(route, matrix + rank, ranks);
    ReceiveAs(call, MovedType(recvType));
    Submit(route, call, sendBuf, recvBuf);
  });
}

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return HcclCall([&] { EnqueueMeeting(CollectiveRoute(comm, stream), "HcclBarrier", ""); });
}
