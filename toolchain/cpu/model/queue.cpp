#include "model/queue.h"

namespace cpu_model {
namespace {

constexpr const char* kMisuse = "queue-misuse";

}  // namespace

Queue::Queue(Event handOver, uint32_t depth, const std::vector<Local>& buffers)
    : handOver_(handOver), depth_(depth) {
  for (const Local local : buffers) {
    free_.push_back(buffers_.size());
    buffers_.push_back({local, State::kFree, {}, {}});
  }
}

Local Queue::Acquire(Pipes& pipes, const Act& act) {
  if (free_.empty()) {
    Fail("tensor-leak", "every buffer of the queue is in use", buffers_.at(0).lastChange);
  }
  Buffer& buffer = TakeFirst(free_, pipes, handOver_.from);
  buffer.lastChange = act;
  return buffer.local;
}

void Queue::Enqueue(Pipes& pipes, Local local) {
  const size_t index = IndexOf(local);
  Buffer& buffer = buffers_[index];
  if (buffer.state != State::kInUse) Fail(kMisuse, "the tensor is free, or queued already");
  if (queued_.size() >= depth_) Fail(kMisuse, "the queue is full");
  buffer.state = State::kQueued;
  buffer.lastUse = pipes.Finish(handOver_.from);
  queued_.push_back(index);
}

Local Queue::Dequeue(Pipes& pipes) {
  if (queued_.empty()) Fail(kMisuse, "the queue is empty");
  return TakeFirst(queued_, pipes, handOver_.to).local;
}

void Queue::Release(Pipes& pipes, Local local, const Act& act) {
  const size_t index = IndexOf(local);
  Buffer& buffer = buffers_[index];
  if (buffer.state == State::kFree) {
    Fail("double-free", "the tensor is free already", buffer.lastChange);
  }
  if (buffer.state == State::kQueued) Fail(kMisuse, "the tensor is still queued");
  buffer = {buffer.local, State::kFree, pipes.Finish(handOver_.to), act};
  free_.push_back(index);
}

void Queue::CheckNothingIsHeld() const {
  for (const Buffer& buffer : buffers_) {
    if (buffer.state == State::kFree) continue;
    FailAt("tensor-leak", "this tensor is never freed", buffer.lastChange);
  }
}

size_t Queue::IndexOf(Local local) const {
  for (size_t index = 0; index < buffers_.size(); ++index) {
    if (buffers_[index].local.offset == local.offset) return index;
  }
  Fail(kMisuse, "the tensor is not one of this queue's");
}

Queue::Buffer& Queue::TakeFirst(std::deque<size_t>& line, Pipes& pipes, Pipe user) {
  Buffer& buffer = buffers_[line.front()];
  line.pop_front();
  buffer.state = State::kInUse;
  pipes.Await(user, buffer.lastUse);
  return buffer;
}

}  // namespace cpu_model
