// The communicator of the 950 host, which each rank finds through its control buffer.
#pragma once

#include "collective/call.h"

namespace hccl {

constexpr uint64_t kKiB = 1024;

// The host may copy the 1000 KiB from here over the 1000 KiB before them, but never writes here.
constexpr uint64_t kMeshSignals = 1040 * kKiB;
constexpr uint64_t kMeshAreaBytes = 1000 * kKiB;
constexpr uint64_t kMeshBarrierBytes = 288 * kKiB;  // Enough for 72 blocks of 64 ranks.

__aicore__ inline SharedArea ControlBuffers(Address own) {
  return {AddressTable(own + 16 * kKiB, 1), kMeshSignals + kMeshAreaBytes};
}

__aicore__ inline Comm MeshComm(Address control, uint32_t rank, uint32_t size, uint32_t blocks,
                                uint64_t windowBytes) {
  const SharedArea buffers = ControlBuffers(control);
  return {rank,
          size,
          static_cast<uint32_t>(AscendC::GetBlockIdx()),
          blocks,
          {AddressTable(control, 1), windowBytes},
          /*windowIsInput=*/false,
          buffers.Part(kMeshSignals - kMeshAreaBytes, kMeshAreaBytes),
          buffers.Part(kMeshSignals, kMeshBarrierBytes)};
}

__aicore__ inline SharedArea MeshChannelSignals(Address control) {
  return ControlBuffers(control).Part(kMeshSignals + kMeshBarrierBytes,
                                      kMeshAreaBytes - kMeshBarrierBytes);
}

}  // namespace hccl
