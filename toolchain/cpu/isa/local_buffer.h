// A core's local buffer, and how its TPipe divides it.
#pragma once

#include <vector>

#include "isa/memory.h"
#include "isa/queue.h"

namespace cpu_model {

class LocalBuffer {
 public:
  explicit LocalBuffer(Range memory) : memory_(memory) {}

  void Open(void* pipe);
  void* CurrentPipe() const;
  // Frees all buffers and queues.
  void Reset();
  void Close(void* pipe);

  Local Allocate(uint64_t bytes);
  // A pool does not count as a buffer.
  Local AllocatePool(uint64_t bytes);
  uint32_t AddQueue(Queue queue);
  void CloseQueuesOf(const void* pool);
  Queue& QueueAt(uint32_t index);
  void CheckHeldAtMost(uint32_t most, const Queue& like) const;
  void CheckNothingIsHeld() const;
  Local Unallocated() const;

  Range Whole() const { return memory_; }
  // The memory of an operand's first `bytes`.
  Range Resolve(Local operand, uint64_t bytes) const {
    if (bytes > operand.bytes || operand.offset + bytes > memory_.Bytes())
      ReportOverrun(operand, bytes);
    return Range::At(memory_.Data() + operand.offset, bytes);
  }

 private:
  void ReportOverrun(Local operand, uint64_t bytes) const;

  Range memory_;
  void* pipe_ = nullptr;
  uint64_t allocated_ = 0;
  uint32_t buffers_ = 0;
  std::vector<Queue> queues_;
};

}  // namespace cpu_model
