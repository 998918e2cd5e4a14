// The argument blocks of the 910B and 910_93 hosts.
#pragma once

#include "layout/server_stages.h"

namespace hccl {

struct ServerArgs {
  Address windows[kServerRanks];
  Address flagAreas[kServerRanks];  // With a peer table, that is item 1.
  Address input, output;
  uint32_t rank, rankSize;
  uint64_t count;
  uint32_t dataType, reduceOp, root;
  int32_t tag;
  uint32_t blocks;
  bool isOpMode;
  uint64_t windowBytes;
  int32_t rdmaStep;
  bool isRdmaSmall;
  int32_t servers;
  uint32_t deviceType;
  Address headCounter, tailCounter, counterAddend;
  uint32_t counterBytes;
  bool isCounting;
  uint32_t deterministic;
  Address rmaInfo;
};

struct ServerV16Args {
  ServerArgs head;
  uint64_t countMatrix[kServerRanks * kServerRanks];
  CountLists<kServerRanks> lists;
  uint64_t largestCount;
};

struct ServerV768Args {
  ServerArgs head;
  CountLists<768> lists;
};

static_assert(sizeof(ServerArgs) == 384 && sizeof(ServerV16Args) == 2952 &&
              sizeof(ServerV768Args) == 24960);

AICORE_INLINE Comm ReadComm(const ServerArgs& args, bool hasPeerTable, bool windowIsInput) {
  const Peers peers = hasPeerTable || args.rmaInfo != 0
                          ? Peers::InTable(args.flagAreas[1])
                          : Peers{AddressTable(args.windows), AddressTable(args.flagAreas)};
  Comm comm =
      ServerComm(peers, args.rank, args.rankSize, args.blocks, args.windowBytes, windowIsInput);
  comm.networkCard = args.rmaInfo;
  if (comm.networkCard) comm.spare.bytes = args.windowBytes;
  return comm;
}

AICORE_INLINE Call ReadCall(const Entry& entry, const ServerArgs& args, bool hasPeerTable,
                            bool windowIsInput) {
  const Comm comm = ReadComm(args, hasPeerTable, windowIsInput);
  Call call = EvenCall(entry, comm, args.input, args.output, args.count);
  call.reduceOp = args.reduceOp;
  call.root = args.root;
  call.counters = {args.headCounter, args.tailCounter, args.counterAddend,
                   args.isCounting ? args.counterBytes : 0};
  return call;
}

AICORE_INLINE Call ReadCall(const Entry& entry, const ServerArgs& args) {
  const bool hasPeerTable =
      entry.op == Operator::kAllToAll && args.deviceType == kDeviceType910_93 && args.servers > 1;
  const bool isStage = args.rdmaStep >= 0 && args.rmaInfo == 0;
  const bool windowIsInput =
      !args.isOpMode && !isStage && args.windows[hasPeerTable ? 0 : args.rank] == args.input;
  Call call = ReadCall(entry, args, hasPeerTable, windowIsInput);
  if (isStage && entry.op == Operator::kAllReduce) {
    ToAllReduceStage(call, entry, args.rdmaStep, args.isRdmaSmall);
  } else if (isStage) {
    ToOnlyStage(call, args.servers);
  }
  return call;
}

// In graph mode the window of a V form is always the input. Comparing addresses would not show it,
// since a rank that sends nothing passes a placeholder.
template <uint32_t kRanks>
AICORE_INLINE Call ReadListedCall(const Entry& entry, const ServerArgs& args,
                                  const CountLists<kRanks>& lists, bool hasPeerTable) {
  Call call = ReadCall(entry, args, hasPeerTable, !args.isOpMode);
  ListShares(call, entry, lists);
  return call;
}

AICORE_INLINE Call ReadCall(const Entry& entry, const ServerV16Args& args) {
  Call call = ReadListedCall(entry, args.head, args.lists, /*hasPeerTable=*/false);
  if (entry.op == Operator::kAllToAllVc) {
    const uint32_t rank = call.comm.rank, size = call.comm.size;
    call.sent = Shares::Packed(args.countMatrix + rank * size, 1, entry.elementBytes);
    call.received = Shares::Packed(args.countMatrix + rank, size, entry.elementBytes);
  }
  return call;
}

AICORE_INLINE Call ReadCall(const Entry& entry, const ServerV768Args& args) {
  return ReadListedCall(entry, args.head, args.lists, /*hasPeerTable=*/true);
}

}  // namespace hccl
