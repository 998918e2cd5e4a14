// What the 910B host launches around the point where its tag starts again.
#pragma once

#include "base/zeroer.h"
#include "collective/barrier.h"
#include "collective/mailboxes.h"

namespace hccl {

AICORE_INLINE void MeetAllRanks(const Comm& comm) {
  if (comm.networkCard) return Mailboxes(comm).AllToAll(0, 0, 0);
  if (comm.block != 0) return;  // A launch ends with its last block, so one can stand for all.
  AscendC::TPipe pipe;
  Barrier(comm).Meet();
}

// The host launches three steps: meet, wipe, meet. Our barriers keep their state elsewhere.
AICORE_INLINE void ClearFlags(const Comm& comm, int32_t step) {
  constexpr int32_t kWipeStep = 2;
  if (step != kWipeStep) return MeetAllRanks(comm);
  AscendC::TPipe pipe;
  Zeroer().ZeroPart(comm.spare.of[comm.rank], comm.spare.bytes, comm.block, comm.blocks);
  AscendC::PipeBarrier<PIPE_ALL>();
}

}  // namespace hccl
