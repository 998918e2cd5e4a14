// The launch of a fused kernel whose arguments have been checked, and how it gets carried out.
#pragma once

#include "hccl/fused/fused_object.h"
#include "hccl/operators/arguments.h"

namespace hccl_cpu {

struct FusedCall {
  const cpu_model::Entry* entry;
  const char* name;
  std::vector<uint64_t> addresses;
  std::vector<uint8_t> tiling;

  const Superkernel* superkernel;
  const Dtype* type;
  uint32_t reduceOp;  // CallRecord::kNone if it only moves elements.
  uint64_t count;
  uint64_t inputBytes;
  Buffer output;
};

// The superkernel's window is the second half of the buffer, and may be twice its input.
inline uint64_t MostFusedInputBytes(const Communicator& communicator) {
  return communicator.OwnBuffer().Bytes() / 4;
}

// For work that the communicator has queued.
void RunFusedCall(Communicator& communicator, Stream& stream, const FusedCall& call);

}  // namespace hccl_cpu
