// The instructions of TPipe and its queues.
#include "isa/core.h"

namespace cpu_model {

void OpenPipe(void* pipe, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "TPipe", site);
  core.buffer.Open(pipe);
  core.events.ReleaseAll();
  core.atomic.reset();
}

void* CurrentPipe() { return Core::Running()->buffer.CurrentPipe(); }

void ResetPipe(Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "Reset", site);
  core.buffer.Reset();
  core.events.ReleaseAll();
  core.atomic.reset();
}

void ClosePipe(void* pipe) {
  Core& core = *Core::Running();
  core.buffer.Close(pipe);
  if (!core.launch.isFused) core.DrainAll();
}

Local AllocateBuffer(uint64_t bytes, Site site) {
  return Core::Begin(Pipe::kScalar, "InitBuffer", site).buffer.Allocate(bytes);
}

Local AllocatePool(uint64_t bytes, Site site) {
  return Core::Begin(Pipe::kScalar, "InitBufPool", site).buffer.AllocatePool(bytes);
}

Local UnallocatedBuffer() { return Core::Running()->buffer.Unallocated(); }

uint32_t CreateQueue(QueueKind kind, uint32_t buffers, const void* pool, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "InitBuffer", site);
  if (buffers == 0) Fail("queue-misuse", "a queue needs at least one buffer");
  return core.buffer.AddQueue(Queue(core, kind, buffers, pool));
}

void AddQueueBuffer(uint32_t queue, Local buffer) {
  Core::Running()->buffer.QueueAt(queue).AddBuffer(buffer);
}

void AllocateQueueBuffers(uint32_t queue, uint32_t buffers, uint64_t bytes, Site site) {
  for (uint32_t i = 0; i < buffers; ++i) AddQueueBuffer(queue, AllocateBuffer(bytes, site));
}

void CloseQueuesOf(const void* pool, Site site) {
  Core::Begin(Pipe::kScalar, "Reset", site).buffer.CloseQueuesOf(pool);
}

[[gnu::flatten]] Local AcquireBuffer(uint32_t index, uint32_t mostHeld, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "AllocTensor", site);
  Queue& queue = core.buffer.QueueAt(index);
  const Local local = queue.Acquire();
  if (core.isChecked) core.buffer.CheckHeldAtMost(mostHeld, queue);
  return local;
}

[[gnu::flatten]] void Enqueue(uint32_t queue, Local buffer, Event handOver, Site site) {
  Core::Begin(Pipe::kScalar, "EnQue", site).buffer.QueueAt(queue).Enqueue(buffer, handOver);
}

[[gnu::flatten]] Local Dequeue(uint32_t index, const Local* buffer, Site site) {
  Queue& queue = Core::Begin(Pipe::kScalar, "DeQue", site).buffer.QueueAt(index);
  if (!buffer) return queue.Dequeue();
  queue.Dequeue(*buffer);
  return *buffer;
}

[[gnu::flatten]] void ReleaseBuffer(uint32_t queue, Local buffer, Site site) {
  Core::Begin(Pipe::kScalar, "FreeTensor", site).buffer.QueueAt(queue).Release(buffer);
}

void AwaitFreeBuffers(uint32_t queue, Site site) {
  Core::Begin(Pipe::kScalar, "FreeAllEvent", site).buffer.QueueAt(queue).AwaitFreeBuffers();
}

QueueState InspectQueue(uint32_t queue, Site site) {
  return Core::Begin(Pipe::kScalar, "a query of a queue", site).buffer.QueueAt(queue).Counts();
}

}  // namespace cpu_model
