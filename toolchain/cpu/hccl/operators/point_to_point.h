// Sends and receives. Each ordered pair of ranks has a channel: a communicator of two.
#pragma once

#include "hccl/operators/arguments.h"

namespace hccl_cpu {

struct Message {
  const char* function;
  bool receives;
  uint32_t peer;
  const Dtype* type;
  uint64_t count;
  Buffer buffer;
  uint32_t emptyBefore = 0;
};

// Messages of one channel pass in order; channels do not wait for each other. Those to the rank
// itself must pair up. `function` is the call that queues them all.
void EnqueueMessages(const Route& route, const char* function,
                     const std::vector<Message>& messages);

}  // namespace hccl_cpu
