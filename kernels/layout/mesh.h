// The argument block of hcomm's host for the 950.
#pragma once

#include "layout/mesh_comm.h"

namespace hccl {

struct MeshArgs {
  Address control, input, output;
  uint32_t rank, peer, rankSize;
  uint64_t meshSizes[3];
  uint64_t count;
  uint32_t dataType, reduceOp, root, tag;
  uint64_t inputStride, outputStride;
  uint64_t repeats, inputRepeatStride, outputRepeatStride;
  bool isOpMode;
  Address headCounter, tailCounter, counterAddend;
  uint32_t counterBytes;
  bool isCounting;
  CountLists<64> lists;
  uint64_t messageCount;
  Message messages[16];
};

static_assert(sizeof(MeshArgs) == 2736);

// The host passes no window size. It slices a call so that this much of the window exists.
template <typename Args>
AICORE_INLINE uint64_t UsableWindowBytes(const Entry& entry, const Args& args,
                                         uint32_t copiesForReduce) {
  const uint64_t bytes = args.count * entry.elementBytes;
  switch (entry.op) {
    case Operator::kReduceScatter:
      return 2 * args.rankSize * bytes;
    case Operator::kAllToAll:
    case Operator::kAllToAllV:
    case Operator::kAllReduceOneShot:
      return args.rankSize * bytes;
    case Operator::kAllReduceTwoShot:
      return 4 * bytes;
    case Operator::kReduce:
      return copiesForReduce * bytes;
    case Operator::kBatchSendRecv:
      return args.count;
    default:
      return bytes;
  }
}

// The fields that hcomm's and hccl's blocks have in common.
template <typename Args>
AICORE_INLINE Call ReadMeshCall(const Entry& entry, const Args& args, const ControlParts& parts,
                                uint32_t copiesForReduce) {
  const Comm comm = MeshComm(args.control, args.rank, args.rankSize, AscendC::GetBlockNum(),
                             UsableWindowBytes(entry, args, copiesForReduce), parts);
  const Address output = entry.op == Operator::kBroadcast ? args.input : args.output;
  Call call = EvenCall(entry, comm, args.input, output, args.count);
  call.sent = Shares::Strided(call.bytes, args.inputStride);
  call.received = Shares::Strided(call.bytes, args.outputStride);
  call.reduceOp = args.reduceOp;
  call.root = args.root;
  call.counters = {args.headCounter, args.tailCounter, args.counterAddend,
                   args.isCounting ? args.counterBytes : 0};
  call.links = {InControlBuffers(args.control, parts.channelSignals), args.peer, nullptr, 0};
  return call;
}

AICORE_INLINE Call ReadCall(const Entry& entry, const MeshArgs& args) {
  Call call = ReadMeshCall(entry, args, ControlParts::OfHcomm(), args.rankSize - 1);
  if (entry.op == Operator::kAllToAllV) ListShares(call, entry, args.lists);
  call.links.messages = args.messages;
  call.links.messageCount = args.messageCount;
  return call;
}

}  // namespace hccl
