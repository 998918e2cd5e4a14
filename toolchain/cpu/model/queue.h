// A TQue: buffers that pass from a producing pipe to a consuming one and back.
#pragma once

#include <deque>
#include <vector>

#include "model/pipes.h"

namespace cpu_model {

class Queue {
 public:
  Queue(Event handOver, uint32_t depth, const std::vector<Local>& buffers);

  Local Acquire(Pipes& pipes, Site site);
  void Enqueue(Pipes& pipes, Local local, Site site);
  Local Dequeue(Pipes& pipes, Site site);
  void Release(Pipes& pipes, Local local, Site site);

 private:
  enum class State { kFree, kHeld, kQueued };
  struct Buffer {
    Local local;
    State state;
    Clock lastUse;  // What its next user must wait for.
  };

  size_t Held(Local local, Site site) const;
  Local TakeFirst(std::deque<size_t>& line, Pipes& pipes, Pipe user);

  Event handOver_;
  uint32_t depth_;
  std::vector<Buffer> buffers_;
  std::deque<size_t> free_;
  std::deque<size_t> queued_;
};

}  // namespace cpu_model
