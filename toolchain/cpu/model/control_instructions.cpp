// The instructions that identify a block, divide its local buffer and order its pipes.
#include "model/core.h"

namespace cpu_model {
namespace {

Core& Running() { return *Core::Running(); }

void CheckEventId(int32_t id, int32_t ids, Site site) {
  if (id < 0 || id >= ids) Unsupported("this architecture has no event of that id", site);
}

}  // namespace

uint32_t BlockIndex() { return Running().block; }
uint32_t BlockCount() { return Running().launch.blocks; }
uint64_t FusedParameters() { return Running().launch.fusedParameters; }
void Trap(Site site) { Fail("trap", site, "the kernel trapped"); }
void Unsupported(const char* what, Site site) { Fail("unsupported", site, what); }

void OpenPipe(void* pipe, Site site) {
  Running().buffer.Open(pipe, site);
  ClearAtomic();
}

void* CurrentPipe(Site site) { return Running().buffer.CurrentPipe(site); }

void ClosePipe() {
  Running().buffer.Close();
  DrainAllPipes();
}

Local AllocateBuffer(uint64_t bytes, Site site) { return Running().buffer.Allocate(bytes, site); }

uint32_t CreateQueue(Event handOver, uint32_t depth, uint32_t buffers, uint64_t bytes, Site site) {
  std::vector<Local> locals(buffers);
  for (Local& local : locals) local = AllocateBuffer(bytes, site);
  return Running().buffer.AddQueue(Queue(handOver, depth, locals));
}

Local AcquireBuffer(uint32_t queue, Site site) {
  return Running().buffer.QueueAt(queue, site).Acquire(Running().pipes, site);
}

void Enqueue(uint32_t queue, Local buffer, Site site) {
  Running().buffer.QueueAt(queue, site).Enqueue(Running().pipes, buffer, site);
}

Local Dequeue(uint32_t queue, Site site) {
  return Running().buffer.QueueAt(queue, site).Dequeue(Running().pipes, site);
}

void ReleaseBuffer(uint32_t queue, Local buffer, Site site) {
  Running().buffer.QueueAt(queue, site).Release(Running().pipes, buffer, site);
}

void SetEvent(Event event, int32_t id, int32_t ids, Site site) {
  CheckEventId(id, ids, site);
  Running().pipes.SetEvent(event, id, site);
}

void WaitEvent(Event event, int32_t id, int32_t ids, Site site) {
  CheckEventId(id, ids, site);
  Running().pipes.WaitEvent(event, id, site);
}

void DrainPipe(Pipe pipe) { Running().pipes.Await(pipe, Running().pipes.Finish(pipe)); }
void DrainAllPipes() { Running().pipes.DrainAll(); }

}  // namespace cpu_model
