#include "model/queue.h"

namespace cpu_model {
namespace {

constexpr const char* kMisuse = "queue-misuse";

}  // namespace

Queue::Queue(Pipes& pipes, Events& events, QueueKind kind, const std::vector<Local>& buffers)
    : pipes_(pipes), events_(events), kind_(kind) {
  for (const Local local : buffers) {
    free_.push_back(buffers_.size());
    buffers_.push_back({local, State::kFree, {}, {}, {}});
  }
}

Local Queue::Acquire(const Act& act) {
  if (free_.empty()) {
    Fail("tensor-leak", "every buffer of the queue is in use", buffers_.at(0).lastChange);
  }
  Buffer& buffer = TakeFirst(free_, HandBack());
  buffer.lastChange = act;
  return buffer.local;
}

void Queue::Enqueue(Local local) {
  const size_t index = IndexOf(local);
  Buffer& buffer = buffers_[index];
  if (buffer.state != State::kInUse) Fail(kMisuse, "the tensor is free, or queued already");
  if (queued_.size() >= kind_.depth) Fail(kMisuse, "the queue is full");
  buffer.state = State::kQueued;
  Pass(buffer, kind_.handOver);
  queued_.push_back(index);
}

Local Queue::Dequeue() {
  if (queued_.empty()) Fail(kMisuse, "the queue is empty");
  return TakeFirst(queued_, kind_.handOver).local;
}

void Queue::Release(Local local, const Act& act) {
  const size_t index = IndexOf(local);
  Buffer& buffer = buffers_[index];
  if (buffer.state == State::kFree) {
    Fail("double-free", "the tensor is free already", buffer.lastChange);
  }
  if (buffer.state == State::kQueued) Fail(kMisuse, "the tensor is still queued");
  buffer.state = State::kFree;
  buffer.lastChange = act;
  Pass(buffer, HandBack());
  free_.push_back(index);
}

void Queue::AwaitFreeBuffers() {
  for (const size_t index : free_) Await(buffers_[index], HandBack());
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

void Queue::Pass(Buffer& buffer, Event event) {
  buffer.lastUse = pipes_.Finish(event.from);
  if (kind_.eventIds > 0) buffer.eventId = events_.Lend(event, kind_.eventIds);
}

void Queue::Await(Buffer& buffer, Event event) {
  pipes_.Await(event.to, buffer.lastUse);
  if (buffer.eventId) events_.TakeBack(event, *buffer.eventId);
  buffer.eventId.reset();
}

Queue::Buffer& Queue::TakeFirst(std::deque<size_t>& line, Event event) {
  Buffer& buffer = buffers_[line.front()];
  line.pop_front();
  buffer.state = State::kInUse;
  Await(buffer, event);
  return buffer;
}

}  // namespace cpu_model
