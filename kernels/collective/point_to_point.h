// Send and receive: a broadcast within a communicator of two, with signals of its own.
#pragma once

#include "collective/operators.h"

namespace hccl {

// Takes this rank's end of the channel to or from `peer`, which may be the rank itself.
AICORE_INLINE void Pass(const Call& call, bool receives, uint32_t peer, Address buffer,
                        uint64_t bytes) {
  const Comm& comm = call.comm;
  const uint32_t sender = receives ? peer : comm.rank;
  const uint32_t receiver = receives ? comm.rank : peer;
  // A rank's channel signals are those of its sends to each rank, then those of its receives.
  const uint64_t signalBytes = RoundDown(call.links.signals.bytes / (2 * comm.size), kUnitBytes);
  const Address signals[] = {call.links.signals.of[sender] + receiver * signalBytes,
                             call.links.signals.of[receiver] + (comm.size + sender) * signalBytes};
  const Address windows[] = {comm.window.of[sender], comm.window.of[receiver]};
  const Address spares[] = {comm.spare.of[sender], comm.spare.of[receiver]};

  Call pair = call;
  pair.comm.rank = receives ? 1 : 0;
  pair.comm.size = 2;
  pair.comm.window.of = AddressTable(windows);
  pair.comm.spare.of = AddressTable(spares);
  pair.comm.signals = {AddressTable(signals), signalBytes};
  pair.comm.shortCalls.bytes = 0;  // Its banks follow the steps of the whole communicator.
  pair.root = 0;
  pair.input = buffer;
  pair.output = buffer;
  Run(pair, FromRootPattern(pair, bytes));
}

AICORE_INLINE void Send(const Call& call) {
  Pass(call, /*receives=*/false, call.links.peer, call.input, call.bytes);
}

AICORE_INLINE void Recv(const Call& call) {
  Pass(call, /*receives=*/true, call.links.peer, call.output, call.bytes);
}

// Half of the blocks send and half receive. Both go by the distance from sender to receiver, so
// the two ends of a message come up in the same order and no cycle of waits can form.
AICORE_INLINE void BatchSendRecv(const Call& call) {
  const Comm& comm = call.comm;
  Call half = call;
  half.comm.blocks = comm.blocks / 2;
  const bool receives = comm.block >= half.comm.blocks;
  if (receives) half.comm.block -= half.comm.blocks;
  half.bytes = kUnboundedBytes;  // Lanes drift apart, so all messages must use the same slots.

  for (uint32_t distance = 0; distance < comm.size; ++distance) {
    const uint32_t peer = (comm.rank + (receives ? comm.size - distance : distance)) % comm.size;
    for (uint32_t i = 0; i < call.links.messageCount; ++i) {
      const Message& message = call.links.messages[i];
      if (message.peer != peer || (message.isReceive != 0) != receives) continue;
      Pass(half, receives, peer, message.buffer, message.count * message.elementBytes);
    }
  }
}

}  // namespace hccl
