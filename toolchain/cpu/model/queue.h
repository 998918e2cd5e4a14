// A TQue: buffers that pass from a producing pipe to a consuming one and back.
#pragma once

#include <deque>
#include <vector>

#include "model/pipes.h"

namespace cpu_model {

class Queue {
 public:
  Queue(Event handOver, uint32_t depth, const std::vector<Local>& buffers);

  Local Acquire(Pipes& pipes, const Act& act);
  void Enqueue(Pipes& pipes, Local local);
  Local Dequeue(Pipes& pipes);
  void Release(Pipes& pipes, Local local, const Act& act);

  size_t Held() const { return buffers_.size() - free_.size(); }
  bool IsAtPositionOf(const Queue& other) const { return handOver_.from == other.handOver_.from; }
  void CheckNothingIsHeld() const;

 private:
  enum class State { kFree, kInUse, kQueued };
  struct Buffer {
    Local local;
    State state;
    Clock lastUse;   // What its next user must wait for.
    Act lastChange;  // Its AllocTensor or FreeTensor.
  };

  size_t IndexOf(Local local) const;
  Buffer& TakeFirst(std::deque<size_t>& line, Pipes& pipes, Pipe user);

  Event handOver_;
  uint32_t depth_;
  std::vector<Buffer> buffers_;
  std::deque<size_t> free_;
  std::deque<size_t> queued_;
};

}  // namespace cpu_model
