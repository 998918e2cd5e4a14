// A core's local buffer, as its TPipe divides it.
#pragma once

#include <vector>

#include "model/memory.h"
#include "model/queue.h"

namespace cpu_model {

class LocalBuffer {
 public:
  explicit LocalBuffer(Range memory);

  void Open(void* pipe, Site site);
  void* CurrentPipe(Site site) const;
  void Close();

  Local Allocate(uint64_t bytes, Site site);
  uint32_t AddQueue(Queue queue);
  Queue& QueueAt(uint32_t index, Site site);

  // The memory of an operand's first `bytes`.
  Range Resolve(Local operand, uint64_t bytes, Site site);

 private:
  Range memory_;
  void* pipe_ = nullptr;
  uint64_t allocated_ = 0;
  std::vector<Queue> queues_;
  std::vector<bool> isPoisoned_;  // By page, so that a block pays only for what it uses.
};

}  // namespace cpu_model
