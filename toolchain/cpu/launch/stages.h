// A collective across 910B servers: kernels that work within each server, and the host's own
// transfers within each column, which is the ranks that have the same place in their servers.
#pragma once

#include "launch/comm_memory.h"
#include "launch/server_stream.h"

namespace launch {

void AddStages(ServerStream& stream, const Request& request, const Choice& choice,
               CommMemory& memory);

}  // namespace launch
