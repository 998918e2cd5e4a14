// Across 910B servers, a launch is one stage of a collective. It works within its server, and the
// host's own transfers join the ranks that have the same place in each server.
#pragma once

#include "layout/server_comm.h"

namespace hccl {

// The flag areas of these launches follow 32 MiB of data. What a stage leaves free of it is
// scratch.
constexpr uint64_t kStageDataBytes = 32 * kMiB;

AICORE_INLINE SharedArea StageData(const Comm& comm, uint64_t begin, uint64_t end) {
  if (begin > end) AscendC::Trap();  // The host would have us overwrite the flags.
  return {comm.spare.of.Shifted(begin - kStageDataBytes), end - begin};
}

// The host has put this rank's part into its own window, so peers read it there.
AICORE_INLINE void ReadFromWindows(Call& call, const AddressTable& parts) {
  call.comm.window.of = parts;
  call.comm.windowIsInput = true;
  call.input = parts[call.comm.rank];
}

// Step 0 reduces a part of the array on each rank. Step 2 gathers the parts, which the host has
// reduced over all servers in between. The medium form keeps them in the windows.
AICORE_INLINE void ToAllReduceStage(Call& call, const Entry& entry, int32_t step, bool isSmall) {
  Comm& comm = call.comm;
  const uint64_t total = call.bytes;
  call.bytes = RoundUp(DivideUp(total, comm.size), isSmall ? entry.elementBytes : kUnitBytes);
  call.sent = call.received = Shares::CutEvery(call.bytes, total);
  call.op = step == 0 ? Operator::kReduceScatter : Operator::kAllGather;
  const AddressTable parts = comm.window.of.Staggered(call.bytes);
  if (isSmall) {
    comm.window = StageData(comm, 0, 2 * kMiB);
  } else if (step == 0) {
    call.output = parts[comm.rank];
    comm.window = StageData(comm, RoundUp(total, kBurstBytes), kStageDataBytes);
  } else {
    ReadFromWindows(call, parts);
  }
}

// The other operators do within the server what they would do alone, once for each server's shares.
AICORE_INLINE void ToOnlyStage(Call& call, uint32_t servers) {
  Comm& comm = call.comm;
  const uint64_t serverBytes = comm.size * call.bytes;
  if (call.op == Operator::kAllGather) {
    call.repeats = {servers, call.bytes, serverBytes};
    ReadFromWindows(call, comm.window.of);
  } else if (call.op == Operator::kReduceScatter) {
    call.repeats = {servers, serverBytes, call.bytes};
    call.output = comm.window.of[comm.rank] + comm.rank * servers * call.bytes;
    comm.window = StageData(comm, RoundUp(servers * serverBytes, kBurstBytes), kStageDataBytes);
  } else {
    call.repeats = {servers, serverBytes, serverBytes};
    call.output = comm.window.of[comm.rank];
    comm.window = StageData(comm, 0, kStageDataBytes);
  }
}

}  // namespace hccl
