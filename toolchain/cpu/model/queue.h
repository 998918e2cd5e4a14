// A TQue: buffers that pass from a producing pipe to a consuming one and back.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "model/events.h"

namespace cpu_model {

class Queue {
 public:
  Queue(Pipes& pipes, Events& events, QueueKind kind, const std::vector<Local>& buffers);

  Local Acquire(const Act& act);
  void Enqueue(Local local);
  Local Dequeue();
  void Release(Local local, const Act& act);
  void AwaitFreeBuffers();

  QueueState Counts() const { return {uint32_t(queued_.size()), uint32_t(free_.size())}; }
  size_t Held() const { return buffers_.size() - free_.size(); }
  bool IsAtPositionOf(const Queue& other) const {
    return kind_.handOver.from == other.kind_.handOver.from;
  }
  void CheckNothingIsHeld() const;

 private:
  enum class State { kFree, kInUse, kQueued };
  struct Buffer {
    Local local;
    State state;
    Clock lastUse;   // What its next user must wait for.
    Act lastChange;  // Its AllocTensor or FreeTensor.
    std::optional<int32_t> eventId;
  };

  size_t IndexOf(Local local) const;
  Event HandBack() const { return {kind_.handOver.to, kind_.handOver.from}; }
  void Pass(Buffer& buffer, Event event);
  void Await(Buffer& buffer, Event event);
  Buffer& TakeFirst(std::deque<size_t>& line, Event event);

  Pipes& pipes_;
  Events& events_;
  QueueKind kind_;
  std::vector<Buffer> buffers_;
  std::deque<size_t> free_;
  std::deque<size_t> queued_;
};

}  // namespace cpu_model
