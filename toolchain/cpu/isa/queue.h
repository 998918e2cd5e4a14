// A TQue: buffers that pass from a producing pipe to a consuming one and back.
#pragma once

#include <optional>
#include <vector>

#include "isa/clock.h"
#include "isa/finding.h"

namespace cpu_model {

class Core;

class Queue {
 public:
  Queue(Core& core, QueueKind kind, uint32_t buffers) : core_(core), kind_(kind) {
    buffers_.reserve(buffers);
  }

  void AddBuffer(Local local) { buffers_.push_back({local, State::kFree, ++turns_, {}, {}, {}}); }

  Local Acquire();
  void Enqueue(Local local);
  Local Dequeue();
  void Release(Local local);
  void AwaitFreeBuffers();

  QueueState Counts() const { return {Count(State::kQueued), Count(State::kFree)}; }
  size_t Held() const { return buffers_.size() - Count(State::kFree); }
  bool IsAtPositionOf(const Queue& other) const {
    return kind_.handOver.from == other.kind_.handOver.from;
  }
  void CheckNothingIsHeld() const;

 private:
  enum class State { kFree, kInUse, kQueued };
  struct Buffer {
    Local local;
    State state;
    uint64_t turn;           // Free buffers and queued ones are both taken first in, first out.
    Clock lastUse;           // What its next user must wait for.
    Instruction lastChange;  // Its AllocTensor or FreeTensor.
    std::optional<int32_t> eventId;
  };

  uint32_t Count(State state) const;
  Buffer& BufferOf(Local local);
  Event HandBack() const { return {kind_.handOver.to, kind_.handOver.from}; }
  void Pass(Buffer& buffer, State state, Event event);
  void Await(Buffer& buffer, Event event);
  // Null if no buffer is in that state.
  Buffer* TakeFirst(State state, Event event);

  Core& core_;
  QueueKind kind_;
  std::vector<Buffer> buffers_;
  uint64_t turns_ = 0;
};

}  // namespace cpu_model
