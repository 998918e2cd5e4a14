#include "model/queue.h"

#include "model/fault.h"

namespace cpu_model {
namespace {

constexpr const char* kMisuse = "queue-misuse";

}  // namespace

Queue::Queue(Event handOver, uint32_t depth, const std::vector<Local>& buffers)
    : handOver_(handOver), depth_(depth) {
  for (const Local local : buffers) {
    free_.push_back(buffers_.size());
    buffers_.push_back({local, State::kFree, {}});
  }
}

Local Queue::Acquire(Pipes& pipes, Site site) {
  if (free_.empty()) Fail(kMisuse, site, "every buffer of the queue is in use");
  return TakeFirst(free_, pipes, handOver_.from);
}

void Queue::Enqueue(Pipes& pipes, Local local, Site site) {
  const size_t index = Held(local, site);
  if (queued_.size() >= depth_) Fail(kMisuse, site, "the queue is full");
  buffers_[index] = {buffers_[index].local, State::kQueued, pipes.Finish(handOver_.from)};
  queued_.push_back(index);
}

Local Queue::Dequeue(Pipes& pipes, Site site) {
  if (queued_.empty()) Fail(kMisuse, site, "the queue is empty");
  return TakeFirst(queued_, pipes, handOver_.to);
}

void Queue::Release(Pipes& pipes, Local local, Site site) {
  const size_t index = Held(local, site);
  buffers_[index] = {buffers_[index].local, State::kFree, pipes.Finish(handOver_.to)};
  free_.push_back(index);
}

size_t Queue::Held(Local local, Site site) const {
  for (size_t index = 0; index < buffers_.size(); ++index) {
    const Buffer& buffer = buffers_[index];
    if (buffer.local.offset == local.offset && buffer.state == State::kHeld) return index;
  }
  Fail(kMisuse, site, "the tensor is not one that this queue has handed out");
}

Local Queue::TakeFirst(std::deque<size_t>& line, Pipes& pipes, Pipe user) {
  Buffer& buffer = buffers_[line.front()];
  line.pop_front();
  buffer.state = State::kHeld;
  pipes.Await(user, buffer.lastUse);
  return buffer.local;
}

}  // namespace cpu_model
