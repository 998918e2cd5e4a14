// The instructions of TPipe and its queues.
#include "model/core.h"

namespace cpu_model {

void OpenPipe(void* pipe, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "TPipe", site);
  core.buffer.Open(pipe);
  core.atomic.reset();
}

void* CurrentPipe() { return Core::Running()->buffer.CurrentPipe(); }

void ResetPipe() {
  Core::Running()->buffer.Reset();
  Core::Running()->pipes.DrainAll();
}

void ClosePipe(void* pipe) {
  Core& core = *Core::Running();
  core.buffer.Close(pipe);
  if (!core.launch.isFused) core.pipes.DrainAll();
}

Local AllocateBuffer(uint64_t bytes, Site site) {
  return Core::Begin(Pipe::kScalar, "InitBuffer", site).buffer.Allocate(bytes);
}

uint32_t CreateQueue(Event handOver, uint32_t depth, uint32_t buffers, uint64_t bytes, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "InitBuffer", site);
  if (buffers == 0) Fail("queue-misuse", "a queue needs at least one buffer");
  std::vector<Local> locals(buffers);
  for (Local& local : locals) local = core.buffer.Allocate(bytes);
  return core.buffer.AddQueue(Queue(handOver, depth, locals));
}

Local AcquireBuffer(uint32_t index, uint32_t mostHeld, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "AllocTensor", site);
  Queue& queue = core.buffer.QueueAt(index);
  const Local local = queue.Acquire(core.pipes, core.current);
  core.buffer.CheckHeldAtMost(mostHeld, queue);
  return local;
}

void Enqueue(uint32_t queue, Local buffer, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "EnQue", site);
  core.buffer.QueueAt(queue).Enqueue(core.pipes, buffer);
}

Local Dequeue(uint32_t queue, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "DeQue", site);
  return core.buffer.QueueAt(queue).Dequeue(core.pipes);
}

void ReleaseBuffer(uint32_t queue, Local buffer, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "FreeTensor", site);
  core.buffer.QueueAt(queue).Release(core.pipes, buffer, core.current);
}

}  // namespace cpu_model
