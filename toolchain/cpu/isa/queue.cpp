#include "isa/queue.h"

#include "isa/core.h"

namespace cpu_model {
namespace {

constexpr const char* kMisuse = "queue-misuse";

}  // namespace

Local Queue::Acquire() {
  Buffer* buffer = TakeFirst(State::kFree);
  if (!buffer) Fail("tensor-leak", "every buffer of the queue is in use", buffers_[0].lastChange);
  if (core_->isChecked) buffer->lastChange = core_->current;
  return buffer->local;
}

void Queue::Enqueue(Local local, Event handOver) {
  Buffer& buffer = BufferOf(local);
  if (buffer.state != State::kInUse) Fail(kMisuse, "the tensor is free, or queued already");
  if (core_->isChecked && kind_.depth > 0 && Count(State::kQueued) >= kind_.depth) {
    Report(kMisuse, "the queue is full");
  }
  Pass(buffer, State::kQueued, handOver);
}

Local Queue::Dequeue() {
  const Buffer* buffer = TakeFirst(State::kQueued);
  if (!buffer) Fail(kMisuse, "the queue is empty");
  return buffer->local;
}

void Queue::Dequeue(Local local) {
  Buffer& buffer = BufferOf(local);
  if (buffer.state != State::kQueued) Fail(kMisuse, "the tensor is not queued");
  buffer.state = State::kInUse;
  if (core_->isChecked) Await(buffer);
}

void Queue::Release(Local local) {
  Buffer& buffer = BufferOf(local);
  if (buffer.state == State::kFree) {
    return Report("double-free", "the tensor is free already", buffer.lastChange);
  }
  if (buffer.state == State::kQueued) Fail(kMisuse, "the tensor is still queued");
  if (core_->isChecked) buffer.lastChange = core_->current;
  core_->Discard(Range::At(core_->buffer.Whole().Data() + local.offset, buffer.local.bytes));
  Pass(buffer, State::kFree, HandBack());
}

void Queue::AwaitFreeBuffers() {
  for (Buffer& buffer : buffers_) {
    if (core_->isChecked && buffer.state == State::kFree) Await(buffer);
  }
}

void Queue::Close() {
  CheckNothingIsHeld();
  AwaitFreeBuffers();
  buffers_.clear();
  isClosed_ = true;
}

void Queue::CheckNothingIsHeld() const {
  for (const Buffer& buffer : buffers_) {
    if (buffer.state == State::kFree) continue;
    ReportAt("tensor-leak", "this tensor is never freed", buffer.lastChange);
  }
}

[[gnu::noinline]] uint32_t Queue::Count(State state) const {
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
  if (core_->isChecked) Signal(buffer, event);
}

void Queue::Signal(Buffer& buffer, Event event) {
  buffer.passage = event;
  buffer.lastUse = core_->Finish(event.from);
  if (kind_.eventIds > 0) buffer.eventId = core_->events.Lend(event, kind_.eventIds);
}

void Queue::Await(Buffer& buffer) {
  core_->Await(buffer.passage.to, buffer.lastUse);
  if (buffer.eventId) core_->events.TakeBack(buffer.passage, *buffer.eventId);
  buffer.eventId.reset();
}

Queue::Buffer* Queue::TakeFirst(State state) {
  Buffer* first = nullptr;
  for (Buffer& buffer : buffers_) {
    if (buffer.state == state && (!first || buffer.turn < first->turn)) first = &buffer;
  }
  if (!first) return nullptr;
  first->state = State::kInUse;
  if (core_->isChecked) Await(*first);
  return first;
}

}  // namespace cpu_model
