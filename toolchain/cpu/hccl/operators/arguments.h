// Checks of the arguments that several operators share, with the vendor's error codes.
#pragma once

#include "hccl/comm/communicator.h"
#include "hccl/runtime/memory.h"

namespace hccl_cpu {

// Where a call goes.
struct Route {
  Route(HcclComm handle, aclrtStream streamHandle);

  uint32_t CheckedRank(uint32_t rank, const char* name) const;
  // Unless it is empty, it must lie in memory from aclrtMalloc on the communicator's device.
  Buffer CheckedBuffer(const void* start, uint64_t bytes, const char* name) const;

  std::shared_ptr<Communicator> communicator;
  std::shared_ptr<Stream> stream;
};

uint64_t CheckedCount(uint64_t count);
const Dtype& MovedType(uint32_t code);
const Dtype& ReducedType(uint32_t code, uint32_t reduceOp);

}  // namespace hccl_cpu
