#include "model/local_buffer.h"

#include <algorithm>
#include <cstring>

#include "model/fault.h"

namespace cpu_model {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr int kPoison = 0xCD;  // The device starts with arbitrary contents, never reliably zeros.

}  // namespace

LocalBuffer::LocalBuffer(Range memory)
    : memory_(memory), isPoisoned_(memory.Bytes() / kPageBytes + 1) {}

void LocalBuffer::Open(void* pipe, Site site) {
  if (pipe_) Fail("pipe-misuse", site, "only one TPipe may exist at a time");
  pipe_ = pipe;
}

void* LocalBuffer::CurrentPipe(Site site) const {
  if (!pipe_) Fail("pipe-misuse", site, "there is no TPipe");
  return pipe_;
}

void LocalBuffer::Close() {
  pipe_ = nullptr;
  allocated_ = 0;
  queues_.clear();
}

Local LocalBuffer::Allocate(uint64_t bytes, Site site) {
  const uint64_t offset = allocated_;
  allocated_ += RoundUp(bytes, kUnitBytes);
  if (allocated_ > memory_.Bytes()) {
    Fail("local-overflow", site,
         "the buffers take " + std::to_string(allocated_) + " bytes, and this SoC has " +
             std::to_string(memory_.Bytes()));
  }
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(allocated_ - offset)};
}

uint32_t LocalBuffer::AddQueue(Queue queue) {
  queues_.push_back(std::move(queue));
  return queues_.size() - 1;
}

Queue& LocalBuffer::QueueAt(uint32_t index, Site site) {
  if (index >= queues_.size()) Fail("queue-misuse", site, "the queue has had no InitBuffer");
  return queues_[index];
}

Range LocalBuffer::Resolve(Local operand, uint64_t bytes, Site site) {
  if (bytes > operand.bytes) {
    Fail("out-of-bounds", site,
         "uses " + std::to_string(bytes) + " bytes of a local tensor that has " +
             std::to_string(operand.bytes));
  }
  const uint64_t end = operand.offset + bytes;
  for (uint64_t page = operand.offset / kPageBytes; page * kPageBytes < end; ++page) {
    if (isPoisoned_[page]) continue;
    isPoisoned_[page] = true;
    const uint64_t start = page * kPageBytes;
    std::memset(memory_.Data() + start, kPoison, std::min(kPageBytes, memory_.Bytes() - start));
  }
  return Range::At(memory_.Data() + operand.offset, bytes);
}

}  // namespace cpu_model
