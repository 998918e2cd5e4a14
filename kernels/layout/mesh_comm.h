// The communicator of the hosts of the 950, which each rank finds through its control buffer.
#pragma once

#include "collective/call.h"

namespace hccl {

// What we keep where in a control buffer.
struct ControlParts {
  Span spare, signals, shortCalls, channelSignals;

  // hcomm may copy the other parts over the spare one, but never writes them. The signals suffice
  // for 72 blocks.
  AICORE_INLINE static ControlParts OfHcomm() {
    return {{40 * kKiB, 1000 * kKiB},
            {1040 * kKiB, 288 * kKiB},
            {1328 * kKiB, 384 * kKiB},
            {1712 * kKiB, 328 * kKiB}};
  }

  // hccl writes nothing here between calls.
  AICORE_INLINE static ControlParts OfHccl() {
    return {{18 * kMiB, 32 * kMiB}, {kMiB, kMiB}, {2 * kMiB, kMiB}, {5 * kMiB, 13 * kMiB}};
  }
};

AICORE_INLINE SharedArea InControlBuffers(Address own, Span part) {
  return {AddressTable(own + 16 * kKiB, 1).Shifted(part.offset), part.bytes};
}

AICORE_INLINE Comm MeshComm(Address control, uint32_t rank, uint32_t size, uint32_t blocks,
                            uint64_t windowBytes,
                            const ControlParts& parts = ControlParts::OfHcomm()) {
  return {rank,
          size,
          static_cast<uint32_t>(AscendC::GetBlockIdx()),
          blocks,
          {AddressTable(control, 1), windowBytes},
          /*windowIsInput=*/false,
          InControlBuffers(control, parts.spare),
          InControlBuffers(control, parts.signals),
          InControlBuffers(control, parts.shortCalls)};
}

}  // namespace hccl
