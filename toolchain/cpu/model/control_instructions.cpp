// The instructions that identify a block, order its pipes and join it with the others.
#include <cstdarg>
#include <cstdio>

#include "model/core.h"

namespace cpu_model {
namespace {

Core& BeginEvent(const char* what, int32_t id, int32_t ids, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, what, site);
  if (id < 0 || id >= ids) Fail("unsupported", "this architecture has no event of that id");
  return core;
}

// Each block counts up in its own unit of the flags, and waits until all have got as far.
template <typename Count>
void CountAndWait(Core& core, uint64_t flags, uint32_t blocks, Count count) {
  core.pipes.DrainAll();
  core.Store(flags + core.id.block * kUnitBytes, Range::At(&count, sizeof(count)));
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint64_t flag = flags + block * kUnitBytes;
    for (Count seen = 0; seen < count;) {
      core.ReadUncached(reinterpret_cast<uint8_t*>(&seen), {flag, flag + sizeof(seen)});
    }
  }
}

}  // namespace

uint32_t BlockIndex() { return Core::Running()->id.block; }
uint32_t BlockCount() { return Core::Running()->launch.blocks; }
uint64_t FusedParameters() { return Core::Running()->launch.fusedParameters; }

// Counts instructions, so that a run repeats exactly.
int64_t Cycle() { return Core::Running()->current.tick; }

// Standard output may be carrying a report.
void Print(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::vfprintf(stderr, format, values);
  va_end(values);
}

void Trap(Site site) {
  Core::Begin(Pipe::kScalar, "Trap", site);
  Fail("trap", "the kernel trapped");
}

void Refuse(const char* kind, const char* why, Site site) {
  Core::Begin(Pipe::kScalar, "a call", site);
  Fail(kind, why);
}

void SetEvent(Event event, int32_t id, int32_t ids, Site site) {
  Core& core = BeginEvent("SetFlag", id, ids, site);
  core.events.Set(event, id, core.current);
}

void WaitEvent(Event event, int32_t id, int32_t ids, Site site) {
  BeginEvent("WaitFlag", id, ids, site).events.Wait(event, id);
}

int32_t FreeEventId(Event event) { return Core::Running()->events.FirstUnreserved(event); }
void ReserveEventId(Event event, int32_t id) { Core::Running()->events.Reserve(event, id); }
void ReleaseEventId(Event event, int32_t id) { Core::Running()->events.Release(event, id); }

void DrainPipe(Pipe pipe, Site site) {
  Pipes& pipes = Core::Begin(Pipe::kScalar, "PipeBarrier", site).pipes;
  pipes.Await(pipe, pipes.Finish(pipe));
}

void DrainAllPipes(Site site) { Core::Begin(Pipe::kScalar, "PipeBarrier", site).pipes.DrainAll(); }

void JoinBlocks(Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SyncAll", site);
  // The flags outlast a launch, so its number keeps the counts rising.
  const uint64_t count = uint64_t{core.id.launch} << 32 | ++core.syncAlls;
  CountAndWait(core, core.launch.syncFlags, core.launch.blocks, count);
}

void JoinBlocksThrough(uint64_t flags, Local scratch, uint32_t blocks, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SyncAll", site);
  if (blocks == 0) blocks = core.launch.blocks;
  core.buffer.Resolve(scratch, blocks * kUnitBytes);
  core.pipes.DrainAll();
  const uint64_t own = flags + core.id.block * kUnitBytes;
  int32_t count = 0;
  core.ReadUncached(reinterpret_cast<uint8_t*>(&count), {own, own + sizeof(count)});
  CountAndWait(core, flags, blocks, count + 1);
}

}  // namespace cpu_model
