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
  Queue(Core& core, QueueKind kind, uint32_t buffers, const void* pool)
      : core_(&core), kind_(kind), pool_(pool) {
    buffers_.reserve(buffers);
  }

  void AddBuffer(Local local) {
    buffers_.push_back({local, State::kFree, ++turns_, HandBack(), {}, {}, {}});
  }

  Local Acquire();
  void Enqueue(Local local, Event handOver);
  Local Dequeue();
  void Dequeue(Local local);
  void Release(Local local);
  void AwaitFreeBuffers();
  // Gives up its buffers, once they are free.
  void Close();

  QueueState Counts() const { return {Count(State::kQueued), Count(State::kFree)}; }
  size_t Held() const { return buffers_.size() - Count(State::kFree); }
  bool IsAtPositionOf(const Queue& other) const {
    return kind_.handOver.from == other.kind_.handOver.from;
  }
  bool IsFrom(const void* pool) const { return pool_ == pool; }
  bool IsClosed() const { return isClosed_; }
  void CheckNothingIsHeld() const;

 private:
  enum class State { kFree, kInUse, kQueued };
  struct Buffer {
    Local local;
    State state;
    uint64_t turn;           // Free buffers and queued ones are both taken first in, first out.
    Event passage;           // From its last user to its next.
    Clock lastUse;           // What its next user must wait for.
    Instruction lastChange;  // Its AllocTensor or FreeTensor.
    std::optional<int32_t> eventId;
  };

  uint32_t Count(State state) const;
  Buffer& BufferOf(Local local);
  Event HandBack() const { return {kind_.handOver.to, kind_.handOver.from}; }
  void Pass(Buffer& buffer, State state, Event event);
  // These serve only order and findings, and are kept out of the flattened instructions.
  [[gnu::noinline]] void Signal(Buffer& buffer, Event event);
  [[gnu::noinline]] void Await(Buffer& buffer);
  // Null if no buffer is in that state.
  Buffer* TakeFirst(State state);

  Core* core_;
  QueueKind kind_;
  const void* pool_;
  std::vector<Buffer> buffers_;
  uint64_t turns_ = 0;
  bool isClosed_ = false;
};

}  // namespace cpu_model
