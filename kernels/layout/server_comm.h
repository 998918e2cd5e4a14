// The communicator of the 910B and 910_93 hosts.
#pragma once

#include "collective/call.h"

namespace hccl {

constexpr uint32_t kServerRanks = 16;

struct Peers {
  AddressTable windows;
  AddressTable flagAreas;

  // Beyond one server, a table in global memory holds each rank's window and flag area in turn.
  AICORE_INLINE static Peers InTable(Address table) {
    return {AddressTable(table, 2), AddressTable(table + sizeof(Address), 2)};
  }
};

// The host wipes the first MiB of a flag area, from zeros in the second, and leaves the rest alone.
AICORE_INLINE Comm ServerComm(const Peers& peers, uint32_t rank, uint32_t size, uint32_t blocks,
                              uint64_t windowBytes, bool windowIsInput) {
  const SharedArea flagArea{peers.flagAreas, 4 * kMiB};
  return {rank,
          size,
          static_cast<uint32_t>(AscendC::GetBlockIdx()),
          blocks,
          {peers.windows, windowBytes},
          windowIsInput,
          flagArea.Part(0, kMiB),
          flagArea.Part(2 * kMiB, 512 * kKiB),
          flagArea.Part(2 * kMiB + 512 * kKiB, kMiB)};
}

}  // namespace hccl
