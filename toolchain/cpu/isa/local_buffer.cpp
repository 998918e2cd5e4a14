#include "isa/local_buffer.h"

#include <functional>

#include "isa/finding.h"

namespace cpu_model {

void LocalBuffer::Open(void* pipe) {
  if (pipe_) Report("pipe-misuse", "only one TPipe may exist at a time");
  pipe_ = pipe;
}

void* LocalBuffer::CurrentPipe() const {
  if (!pipe_) Fail("pipe-misuse", "there is no TPipe");
  return pipe_;
}

void LocalBuffer::Reset() {
  for (Queue& queue : queues_) queue.Close();
  allocated_ = 0;
  buffers_ = 0;
  queues_.clear();
}

void LocalBuffer::Close(void* pipe) {
  if (pipe != pipe_) return;  // Destroy has closed it already.
  Reset();
  pipe_ = nullptr;
}

Local LocalBuffer::Allocate(uint64_t bytes) {
  constexpr uint32_t kMostBuffers = 64;
  if (++buffers_ > kMostBuffers) Report("local-overflow", "a kernel may have 64 buffers in all");
  return AllocatePool(bytes);
}

Local LocalBuffer::AllocatePool(uint64_t bytes) {
  const uint64_t offset = allocated_;
  allocated_ += RoundUp(bytes, kUnitBytes);
  if (allocated_ > memory_.Bytes()) {
    Report("local-overflow",
           {"the buffers take ", allocated_, " bytes, and this SoC has ", memory_.Bytes()});
  }
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(allocated_ - offset)};
}

Local LocalBuffer::Unallocated() const {
  const uint64_t taken = std::min(allocated_, memory_.Bytes());
  return {static_cast<uint32_t>(taken), static_cast<uint32_t>(memory_.Bytes() - taken)};
}

// A pool may be reset in a loop, so the places of closed queues are used again.
uint32_t LocalBuffer::AddQueue(Queue queue) {
  constexpr size_t kUsualQueues = 4;
  const auto closed = std::find_if(queues_.begin(), queues_.end(), std::mem_fn(&Queue::IsClosed));
  const uint32_t index = closed - queues_.begin();
  if (closed == queues_.end()) {
    queues_.reserve(kUsualQueues);
    queues_.push_back(std::move(queue));
  } else {
    *closed = std::move(queue);
  }
  return index;
}

void LocalBuffer::CloseQueuesOf(const void* pool) {
  for (Queue& queue : queues_) {
    if (queue.IsFrom(pool)) queue.Close();
  }
}

Queue& LocalBuffer::QueueAt(uint32_t index) {
  if (index >= queues_.size() || queues_[index].IsClosed()) {
    Fail("queue-misuse", "the queue has had no InitBuffer since the last Reset");
  }
  return queues_[index];
}

[[gnu::noinline]] void LocalBuffer::CheckHeldAtMost(uint32_t most, const Queue& like) const {
  size_t held = 0;
  for (const Queue& queue : queues_) held += queue.IsAtPositionOf(like) ? queue.Held() : 0;
  if (held <= most) return;
  Report("queue-misuse",
         {"this architecture holds at most ", most, " tensors at a queue position"});
}

void LocalBuffer::CheckNothingIsHeld() const {
  for (const Queue& queue : queues_) queue.CheckNothingIsHeld();
}

[[gnu::noinline]] void LocalBuffer::ReportOverrun(Local operand, uint64_t bytes) const {
  if (bytes > 0 && operand.bytes == 0) {
    Report("local-out-of-bounds",
           "the index is past the end of the local tensor, or it has no buffer");
  } else if (bytes > operand.bytes) {
    Report("local-out-of-bounds",
           {"uses ", bytes, " bytes of a local tensor that has ", operand.bytes});
  }
  if (operand.offset + bytes > memory_.Bytes()) {
    Fail("local-overflow",
         {"the tensor lies beyond the ", memory_.Bytes(), " bytes that this SoC has"});
  }
}

}  // namespace cpu_model
