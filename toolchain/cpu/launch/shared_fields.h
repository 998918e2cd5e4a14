// Runs of fields that several argument layouts have, each at its own offset.
#pragma once

#include "launch/kernel_launch.h"
#include "launch/request.h"

namespace launch {

// Three addresses: head, tail and addend.
inline void PackCounters(Packed& block, size_t offset, const Request& request) {
  const int32_t* counters = request.Own().counters;
  for (size_t i = 0; i < 3; ++i) {
    block.U64(offset + 8 * i, counters ? reinterpret_cast<uint64_t>(counters + i) : 0);
  }
}

// The same, then their size and whether they count.
inline void PackSizedCounters(Packed& block, size_t offset, const Request& request) {
  PackCounters(block, offset, request);
  block.U32(offset + 24, sizeof(int32_t));
  block.U8(offset + 28, request.Own().counters != nullptr);
}

// Four arrays of `capacity` items.
inline void PackCountLists(Packed& block, size_t offset, size_t capacity, const Request& request) {
  const RankArguments& own = request.Own();
  for (const uint64_t* list :
       {own.sendCounts, own.sendDisplacements, own.recvCounts, own.recvDisplacements}) {
    block.U64s(offset, list, request.Ranks());
    offset += 8 * capacity;
  }
}

// A superkernel's seven u64 fields from `rank` to `numBlocks`.
inline void PackSuperkernelCall(Packed& block, size_t offset, const Request& request,
                                uint32_t blocks) {
  const Call& call = request.call;
  const uint64_t fields[] = {request.rank,      request.Ranks(), call.count, call.dataType,
                             call.elementBytes, call.reduceOp,   blocks};
  block.U64s(offset, fields, std::size(fields));
}

}  // namespace launch
