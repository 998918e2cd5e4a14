// The instructions that identify a block and order its pipes.
#include "isa/core.h"

namespace cpu_model {
namespace {

// Null on the fast core, where there is never anything to wait for.
Events* BeginEvent(const char* what, int32_t id, int32_t ids, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, what, site);
  if (!core.isChecked) return nullptr;
  if (id < 0 || id >= ids) Report("unsupported", "this architecture has no event of that id");
  return &core.events;
}

}  // namespace

uint32_t BlockIndex() { return Core::Running()->current.block; }
uint32_t BlockCount() { return Core::Running()->launch.blocks; }
uint64_t FusedParameters() { return Core::Running()->launch.fusedParameters; }

int64_t Cycle() { return Core::Running()->Cycle(); }

void SetEvent(Event event, int32_t id, int32_t ids, Site site) {
  if (Events* events = BeginEvent("SetFlag", id, ids, site)) events->Set(event, id);
}

void WaitEvent(Event event, int32_t id, int32_t ids, Site site) {
  if (Events* events = BeginEvent("WaitFlag", id, ids, site)) events->Wait(event, id);
}

int32_t FreeEventId(Event event) { return Core::Running()->events.FirstUnreserved(event); }
void ReserveEventId(Event event, int32_t id) { Core::Running()->events.Reserve(event, id); }
void ReleaseEventId(Event event, int32_t id) { Core::Running()->events.Release(event, id); }

void DrainPipe(Pipe pipe, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "PipeBarrier", site);
  core.Await(pipe, core.Finish(pipe));
}

void DrainAllPipes(Site site) { Core::Begin(Pipe::kScalar, "PipeBarrier", site).DrainAll(); }

void LockMutex(Pipe pipe, uint32_t id, Site site) {
  Core::Begin(Pipe::kScalar, "Mutex::Lock", site).events.Lock(pipe, id);
}

void UnlockMutex(Pipe pipe, uint32_t id, Site site) {
  Core::Begin(Pipe::kScalar, "Mutex::Unlock", site).events.Unlock(pipe, id);
}

uint32_t ReserveMutexId() { return Core::Running()->events.ReserveMutex(); }
void ReleaseMutexId(uint32_t id) { Core::Running()->events.ReleaseMutex(id); }

}  // namespace cpu_model
