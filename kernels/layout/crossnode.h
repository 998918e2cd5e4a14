// The argument block of the 910_93 host's `_cn_` entries.
#pragma once

#include "layout/server_comm.h"

namespace hccl {

struct CrossnodeArgs {
  Address window, unusedWindow, flagArea, peerTable;
  uint64_t windowBytes;
  Address headCounter, tailCounter, counterAddend;
  uint64_t isCounting;
  Address input, output;
  uint32_t rank, rankSize;
  uint64_t count;
  uint32_t dataType, reduceOp, root;
  int32_t tag;
  uint32_t blocks;
  bool isOpMode;
  int32_t step;
  uint32_t deterministic;
};

static_assert(sizeof(CrossnodeArgs) == 136);

AICORE_INLINE Call ReadCall(const Entry& entry, const CrossnodeArgs& args) {
  const Comm comm =
      ServerComm(Peers::InTable(args.peerTable), args.rank, args.rankSize, args.blocks,
                 args.windowBytes, !args.isOpMode && args.window == args.input);
  Call call = EvenCall(entry, comm, args.input, args.output, args.count);
  call.reduceOp = args.reduceOp;
  call.root = args.root;
  constexpr uint32_t kCounterBytes = sizeof(int32_t);  // This layout passes no size.
  call.counters = {args.headCounter, args.tailCounter, args.counterAddend,
                   args.isCounting ? kCounterBytes : 0};
  return call;
}

}  // namespace hccl
