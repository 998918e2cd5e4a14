#include "isa/queue.h"

#include "isa/core.h"

namespace cpu_model {
namespace {

constexpr const char* kMisuse = "queue-misuse";

}  // namespace

Local Queue::Acquire() {
  Buffer* buffer = TakeFirst(State::kFree, HandBack());
  if (!buffer) Fail("tensor-leak", "every buffer of the queue is in use", buffers_[0].lastChange);
  buffer->lastChange = core_.current;
  return buffer->local;
}

void Queue::Enqueue(Local local) {
  Buffer& buffer = BufferOf(local);
  if (buffer.state != State::kInUse) Fail(kMisuse, "the tensor is free, or queued already");
  if (Count(State::kQueued) >= kind_.depth) Report(kMisuse, "the queue is full");
  Pass(buffer, State::kQueued, kind_.handOver);
}

Local Queue::Dequeue() {
  const Buffer* buffer = TakeFirst(State::kQueued, kind_.handOver);
  if (!buffer) Fail(kMisuse, "the queue is empty");
  return buffer->local;
}

void Queue::Release(Local local) {
  Buffer& buffer = BufferOf(local);
  if (buffer.state == State::kFree) {
    return Report("double-free", "the tensor is free already", buffer.lastChange);
  }
  if (buffer.state == State::kQueued) Fail(kMisuse, "the tensor is still queued");
  buffer.lastChange = core_.current;
  core_.Discard(Range::At(core_.buffer.Whole().Data() + local.offset, buffer.local.bytes));
  Pass(buffer, State::kFree, HandBack());
}

void Queue::AwaitFreeBuffers() {
  for (Buffer& buffer : buffers_) {
    if (buffer.state == State::kFree) Await(buffer, HandBack());
  }
}

void Queue::CheckNothingIsHeld() const {
  for (const Buffer& buffer : buffers_) {
    if (buffer.state == State::kFree) continue;
    ReportAt("tensor-leak", "this tensor is never freed", buffer.lastChange);
  }
}

uint32_t Queue::Count(State state) const {
  return std::count_if(buffers_.begin(), buffers_.end(),
                       [&](const Buffer& buffer) { return buffer.state == state; });
}

Queue::Buffer& Queue::BufferOf(Local local) {
  for (Buffer& buffer : buffers_) {
    if (buffer.local.offset == local.offset) return buffer;
  }
  Fail(kMisuse, "the tensor is not one of this queue's");
}

void Queue::Pass(Buffer& buffer, State state, Event event) {
  buffer.state = state;
  buffer.turn = ++turns_;
  buffer.lastUse = core_.Finish(event.from);
  if (kind_.eventIds > 0) buffer.eventId = core_.events.Lend(event, kind_.eventIds);
}

void Queue::Await(Buffer& buffer, Event event) {
  core_.Await(event.to, buffer.lastUse);
  if (buffer.eventId) core_.events.TakeBack(event, *buffer.eventId);
  buffer.eventId.reset();
}

Queue::Buffer* Queue::TakeFirst(State state, Event event) {
  Buffer* first = nullptr;
  for (Buffer& buffer : buffers_) {
    if (buffer.state == state && (!first || buffer.turn < first->turn)) first = &buffer;
  }
  if (!first) return nullptr;
  first->state = State::kInUse;
  Await(*first, event);
  return first;
}

}  // namespace cpu_model
