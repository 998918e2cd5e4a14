// The argument blocks of hccl's host, for the 950 and the 910_96.
#pragma once

#include "layout/mesh.h"

namespace hccl {

struct MeshV2Args {
  Address control, input, output;
  uint32_t rank, peer, rankSize;
  uint64_t meshSizes[3];
  uint64_t count;
  uint32_t dataType, reduceOp, root, slice;
  uint64_t inputStride, outputStride;
  uint64_t repeats, inputRepeatStride, outputRepeatStride;
  uint32_t blocks;
  bool isOpMode;
  Address headCounter, tailCounter, counterAddend;
  uint32_t counterBytes;
  bool isCounting;
};

struct MeshV2V256Args {
  MeshV2Args head;
  CountLists<256> lists;
};

static_assert(sizeof(MeshV2Args) == 168 && sizeof(MeshV2V256Args) == 8360);

AICORE_INLINE Call ReadCall(const Entry& entry, const MeshV2Args& args) {
  return ReadMeshCall(entry, args, ControlParts::OfHccl(), /*copiesForReduce=*/2);
}

AICORE_INLINE Call ReadCall(const Entry& entry, const MeshV2V256Args& args) {
  Call call = ReadCall(entry, args.head);
  ListShares(call, entry, args.lists);
  return call;
}

}  // namespace hccl
