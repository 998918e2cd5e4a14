// Blocks, buffers and queues. Each instruction is complete when it returns, so pipes need no order.
#include <chrono>
#include <cstdarg>
#include <cstdio>

#include "model/fault.h"
#include "unchecked/block.h"

namespace cpu_model {

using unchecked::Block;

uint32_t BlockIndex() { return Block::running->index; }
uint32_t BlockCount() { return Block::running->run.launch.blocks; }
uint64_t FusedParameters() { return Block::running->run.launch.fusedParameters; }

int64_t Cycle() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

void Print(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::vprintf(format, values);
  va_end(values);
}

void Trap(Site site) { Refuse("trap", "the kernel trapped", site); }

void Refuse(const char* /*kind*/, const char* why, Site site) {
  Block::running->Abort(std::string(site.file) + ":" + std::to_string(site.line) + ": " + why);
}

void Fail(const char* /*kind*/, const std::string& message) { Block::running->Abort(message); }

void OpenPipe(void* pipe, Site) {
  Block::running->pipe = pipe;
  ClearAtomic();
}

void* CurrentPipe() { return Block::running->pipe; }

void ResetPipe(Site) {
  ClearAtomic();
  Block::running->allocatedBytes = 0;
  Block::running->Queues().clear();
}

void ClosePipe(void* pipe) {
  if (pipe != CurrentPipe()) return;  // Destroy has closed it already.
  Block::running->allocatedBytes = 0;
  Block::running->Queues().clear();
  Block::running->pipe = nullptr;
}

Local AllocateBuffer(uint64_t bytes, Site) {
  const Local local{Block::running->allocatedBytes, uint32_t(RoundUp(bytes, kUnitBytes))};
  Block::running->allocatedBytes += local.bytes;
  return local;
}

uint32_t CreateQueue(QueueKind, uint32_t buffers, uint64_t bytes, Site site) {
  std::vector<unchecked::Queue>& queues = Block::running->Queues();
  unchecked::Queue& queue = queues.emplace_back();
  queue.bufferBytes = RoundUp(bytes, kUnitBytes);
  for (uint32_t i = 0; i < buffers; ++i) queue.free.Append(AllocateBuffer(bytes, site).offset);
  return queues.size() - 1;
}

Local AcquireBuffer(uint32_t index, uint32_t /*mostHeld*/, Site) {
  unchecked::Queue& queue = Block::running->Queues()[index];
  return {queue.free.TakeFirst(), queue.bufferBytes};
}

void Enqueue(uint32_t queue, Local buffer, Site) {
  Block::running->Queues()[queue].queued.Append(buffer.offset);
}

Local Dequeue(uint32_t index, Site) {
  unchecked::Queue& queue = Block::running->Queues()[index];
  return {queue.queued.TakeFirst(), queue.bufferBytes};
}

void ReleaseBuffer(uint32_t queue, Local buffer, Site) {
  Block::running->Memory().Abandon(buffer);
  Block::running->Queues()[queue].free.Append(buffer.offset);
}

void AwaitFreeBuffers(uint32_t, Site) {}

QueueState InspectQueue(uint32_t index, Site) {
  const unchecked::Queue& queue = Block::running->Queues()[index];
  return {queue.queued.Length(), queue.free.Length()};
}

void SetEvent(Event, int32_t, int32_t, Site) {}
void WaitEvent(Event, int32_t, int32_t, Site) {}
int32_t FreeEventId(Event) { return 0; }
void ReserveEventId(Event, int32_t) {}
void ReleaseEventId(Event, int32_t) {}
void DrainPipe(Pipe, Site) {}
void DrainAllPipes(Site) {}

void JoinBlocks(Site) { Block::running->JoinAll(); }

// Each block counts up in its own unit of the flags, and waits until all have got as far.
void JoinBlocksThrough(uint64_t flags, Local /*scratch*/, uint32_t blocks, Site) {
  Block& block = *Block::running;
  if (blocks == 0) blocks = BlockCount();
  block.Memory().CatchUp();
  int32_t count = 0;
  block.Read(&count, flags + block.index * kUnitBytes, sizeof(count));
  ++count;
  block.Write(flags + block.index * kUnitBytes, &count, sizeof(count), nullptr);
  for (uint32_t other = 0; other < blocks; ++other) {
    for (int32_t seen = 0; seen < count;) block.Read(&seen, flags + other * kUnitBytes, 4);
  }
}

}  // namespace cpu_model
