// A collective call, as the host is given it. Python fills these structs through cffi, so they are
// plain C.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#include "cpu_model/object.h"
#include "isa/memory.h"

namespace launch {

using cpu_model::Entry;
using cpu_model::Range;
#else
typedef struct Entry Entry;
typedef struct {
  uint64_t begin;
  uint64_t end;
} Range;
#endif

// One item of a batch of sends and receives.
typedef struct Message {
  Range buffer;
  uint32_t elementBytes;
  uint32_t peer;
  bool isReceive;
} Message;

// What differs between the ranks of a call.
typedef struct RankArguments {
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
} RankArguments;

typedef struct Call {
  const Entry* entry;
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
} Call;

#ifdef __cplusplus
}  // namespace launch
#endif
