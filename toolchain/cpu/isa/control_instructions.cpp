// The instructions that identify a block, order its pipes and join it with the others.
#include <cstdarg>
#include <cstdio>

#include "isa/core.h"

namespace cpu_model {
namespace {

constexpr uint32_t kSyncAllBarrier = ~0u;

Core& BeginEvent(const char* what, int32_t id, int32_t ids, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, what, site);
  if (id < 0 || id >= ids) Report("unsupported", "this architecture has no event of that id");
  return core;
}

}  // namespace

uint32_t BlockIndex() { return Core::Running()->current.block; }
uint32_t BlockCount() { return Core::Running()->launch.blocks; }
uint64_t FusedParameters() { return Core::Running()->launch.fusedParameters; }

int64_t Cycle() { return Core::Running()->Cycle(); }

void Print(const char* format, ...) {
  va_list values, again;
  va_start(values, format);
  va_copy(again, values);
  std::string text(std::max(std::vsnprintf(nullptr, 0, format, values), 0), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  va_end(values);
  Core::Running()->Print(text);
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
  BeginEvent("SetFlag", id, ids, site).events.Set(event, id);
}

void WaitEvent(Event event, int32_t id, int32_t ids, Site site) {
  BeginEvent("WaitFlag", id, ids, site).events.Wait(event, id);
}

int32_t FreeEventId(Event event) { return Core::Running()->events.FirstUnreserved(event); }
void ReserveEventId(Event event, int32_t id) { Core::Running()->events.Reserve(event, id); }
void ReleaseEventId(Event event, int32_t id) { Core::Running()->events.Release(event, id); }

void DrainPipe(Pipe pipe, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "PipeBarrier", site);
  core.Await(pipe, core.Finish(pipe));
}

void DrainAllPipes(Site site) { Core::Begin(Pipe::kScalar, "PipeBarrier", site).DrainAll(); }

void JoinBlocks(Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SyncAll", site);
  core.DrainAll();
  core.Arrive(kSyncAllBarrier, Pipe::kScalar);
  core.AwaitArrivals(kSyncAllBarrier, core.launch.blocks);
}

// Each block counts up in its own unit of the flags, and waits until all have got as far.
void JoinBlocksThrough(uint64_t flags, Local scratch, uint32_t blocks, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SyncAll", site);
  if (blocks == 0) blocks = core.launch.blocks;
  core.buffer.Resolve(scratch, blocks * kUnitBytes);
  core.DrainAll();
  const auto flagOf = [&](uint64_t block) {
    return Range{flags + block * kUnitBytes, flags + block * kUnitBytes + sizeof(int32_t)};
  };
  int32_t count = 0;
  core.ReadUncached(&count, flagOf(core.current.block));
  ++count;
  core.WriteUncached(flagOf(core.current.block), &count);
  for (uint32_t block = 0; block < blocks; ++block) {
    for (int32_t seen = 0; seen < count;) core.ReadUncached(&seen, flagOf(block));
  }
}

}  // namespace cpu_model
