// One collective call, in bytes. The headers in layout/ read it from the host's arguments.
#pragma once

#include "collective/comm.h"
#include "collective/shares.h"
#include "host/operators.h"

namespace hccl {

// What an entry point knows when it is compiled.
struct Entry {
  Operator op;
  uint32_t elementBytes;
  uint32_t localBytes;  // How much of the local buffer it may use.
};

// One item of a batch of sends and receives, laid out as the host passes it.
struct Message {
  uint32_t isReceive;
  Address buffer;
  uint64_t count;
  uint32_t elementBytes;
  uint32_t peer;
};

// What only the point-to-point operators need.
struct Links {
  SharedArea signals;
  uint32_t peer;
  const Message* messages;
  uint64_t messageCount;
};

// The int32 array at `addend` is added to `head` on entry and to `tail` on exit.
struct Counters {
  Address head, tail, addend;
  uint32_t bytes;  // 0 when the host does not count.
};

// A call can stand for several, which are so many bytes apart and share their signals.
struct Repeats {
  uint32_t count = 1;
  uint64_t inputStride = 0, outputStride = 0;
};

struct Call {
  Comm comm;
  uint32_t localBytes;
  Address input;
  Address output;
  uint64_t bytes;   // The whole array, or the largest share. The same on every rank.
  Shares sent;      // The input, where the operator divides it among the ranks.
  Shares received;  // The output, likewise.
  uint32_t reduceOp;
  uint32_t root;
  Counters counters;
  Links links;
  Operator op;  // The entry's, or the one that this launch does as a stage of it.
  Repeats repeats;
};

// A call whose shares are all `count` elements and follow each other.
AICORE_INLINE Call EvenCall(const Entry& entry, const Comm& comm, Address input, Address output,
                            uint64_t count) {
  const uint64_t bytes = count * entry.elementBytes;
  const Shares shares = Shares::Strided(bytes, bytes);
  return {comm, entry.localBytes, input, output, bytes, shares, shares, 0, 0, {}, {}, entry.op, {}};
}

template <uint32_t kRanks>
struct CountLists {
  uint64_t sendCounts[kRanks], sendDisplacements[kRanks];
  uint64_t recvCounts[kRanks], recvDisplacements[kRanks];
};

// Replaces the even shares by those of a V form.
template <uint32_t kRanks>
AICORE_INLINE void ListShares(Call& call, const Entry& entry, const CountLists<kRanks>& lists) {
  call.sent = Shares::Listed(lists.sendCounts, lists.sendDisplacements, entry.elementBytes);
  call.received = Shares::Listed(lists.recvCounts, lists.recvDisplacements, entry.elementBytes);
  if (entry.op == Operator::kAllToAllV || entry.op == Operator::kAllToAllVc) {
    call.bytes = kUnboundedBytes;
  }
}

}  // namespace hccl
