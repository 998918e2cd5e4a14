// A collective call, as the host is given it. The verifier fills these structs from Python.
#pragma once

#include <cstdint>

#include "cpu_model/object.h"
#include "isa/memory.h"

namespace launch {

using cpu_model::Range;

// One item of a batch of sends and receives.
struct Message {
  Range buffer;
  uint32_t elementBytes;
  uint32_t peer;
  bool isReceive;
};

// What differs between the ranks of a call.
struct RankArguments {
  Range input;
  Range output;
  // For the V forms, an item for each rank, in elements.
  const uint64_t* sendCounts;
  const uint64_t* sendDisplacements;
  const uint64_t* recvCounts;
  const uint64_t* recvDisplacements;
  const Message* messages;
  uint32_t messageCount;
  int32_t* counters;  // Head, tail and addend; null if the host does not count.
};

struct Call {
  const cpu_model::Entry* entry;
  const char* layout;  // Both as the catalog names them.
  const char* op;
  const RankArguments* ranks;
  uint64_t count;  // Of the whole array, or of one share.
  uint32_t dataType;
  uint32_t elementBytes;
  uint32_t reduceOp;
  uint32_t root;        // For send and receive, the peer.
  uint32_t coreLimit;   // At most the chip's cores.
  uint32_t spareCores;  // What a fused kernel has beyond the superkernel's blocks.
  uint32_t servers;     // Over which the ranks are spread evenly. 0 counts as 1.
  bool isGraphMode;
  bool startsGraph;  // The host then starts its tags again, so that the graph can be replayed.
  bool isDeterministic;
  bool drivesNetworkCard;  // The 910B's driver lets an all-to-all do that.
  bool isFusable;  // A framework may inline the entry, so it is run as strictly as if one had.
  // A user entry's own arguments, and where they follow the layout's. Empty if there are none.
  Range appended;
  uint64_t appendedOffset;
};

}  // namespace launch
