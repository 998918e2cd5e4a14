// The counters by which the host tells an operator that hangs from one that never started.
#pragma once

#include "collective/call.h"

namespace hccl {

// Counts a call's entry when it is made, and its exit when it goes out of scope.
class Counting {
 public:
  AICORE_INLINE explicit Counting(const Call& call) : call_(call) { AddTo(call_.counters.head); }
  AICORE_INLINE ~Counting() { AddTo(call_.counters.tail); }

 private:
  AICORE_INLINE void AddTo(Address counter) const {
    const uint32_t bytes = call_.counters.bytes;
    if (bytes == 0 || call_.comm.block != 0) return;
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, bytes);
    const auto addend = buffer.Get<int32_t>();
    Transfer::Load(addend, call_.counters.addend, bytes);
    Await<AscendC::HardEvent::MTE2_MTE3>();
    AscendC::SetAtomicAdd<int32_t>();
    Transfer::Store(counter, addend, bytes);
    AscendC::SetAtomicNone();
    AscendC::PipeBarrier<PIPE_ALL>();  // In a bound copy, TPipe drains nothing.
  }

  const Call& call_;
};

}  // namespace hccl
