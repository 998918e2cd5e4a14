// The all-to-all that drives the 910B's network card, and the card as far as a kernel can see it.
//
// The card runs beside the kernel's blocks. It takes a work request only after the doorbell has
// announced it, and carries out those of one queue in order. A launch ends when all are done.
#pragma once

#include "launch/comm_memory.h"
#include "launch/server_stream.h"

namespace launch {

void AddNetworkCardCall(ServerStream& stream, const Request& request, const Choice& choice,
                        CommMemory& memory);

}  // namespace launch
