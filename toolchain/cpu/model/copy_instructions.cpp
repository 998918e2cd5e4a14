// The instructions that move bytes: the copy engines and the scalar unit.
#include <algorithm>
#include <cstring>

#include "model/core.h"
#include "model/numbers.h"

namespace cpu_model {
namespace {

constexpr int kFiller = 0xFB;  // What follows a ragged run in the local buffer is undefined.

void CheckWholeUnits(uint64_t bytes, Site site) {
  if (bytes % kUnitBytes == 0) return;
  Fail("dropped-tail", site,
       "DataCopy of " + std::to_string(bytes) + " bytes would leave out the last " +
           std::to_string(bytes % kUnitBytes));
}

Core& IssueCopy(Pipe pipe, const Runs& runs, Site site) {
  if (!runs.padded) CheckWholeUnits(runs.bytes, site);
  Core& core = *Core::Running();
  core.pipes.Issue(pipe);
  return core;
}

Local Skip(Local local, uint64_t bytes) {
  const uint32_t skipped = std::min<uint64_t>(bytes, local.bytes);
  return {local.offset + skipped, local.bytes - skipped};
}

}  // namespace

void Load(Local target, uint64_t source, Runs runs, Site site) {
  Core& core = IssueCopy(Pipe::kLoad, runs, site);
  const uint64_t localBytes = RoundUp(runs.bytes, kUnitBytes);
  for (uint32_t run = 0; run < runs.count && runs.bytes > 0; ++run) {
    uint8_t* to = core.UseLocal(Pipe::kLoad, target, localBytes, Access::kWrite, site);
    std::memcpy(to, core.UseGlobal(Pipe::kLoad, source, runs.bytes, Access::kRead, site),
                runs.bytes);
    std::memset(to + runs.bytes, kFiller, localBytes - runs.bytes);
    source += runs.bytes + runs.sourceGap;
    target = Skip(target, localBytes + runs.targetGap);
  }
}

void Store(uint64_t target, Local source, Runs runs, Site site) {
  Core& core = IssueCopy(Pipe::kStore, runs, site);
  for (uint32_t run = 0; run < runs.count && runs.bytes > 0; ++run) {
    const uint8_t* from = core.UseLocal(Pipe::kStore, source, runs.bytes, Access::kRead, site);
    uint8_t* to = core.UseGlobal(Pipe::kStore, target, runs.bytes, Access::kWrite, site);
    if (const auto& mode = core.atomic) {
      CombineArrays(mode->operation, mode->type, to, to, from, runs.bytes / SizeOf(mode->type));
    } else {
      std::memcpy(to, from, runs.bytes);
    }
    source = Skip(source, RoundUp(runs.bytes, kUnitBytes) + runs.sourceGap);
    target += runs.bytes + runs.targetGap;
  }
}

void Move(Local target, Local source, uint64_t bytes, Site site) {
  Core& core = IssueCopy(Pipe::kVector, {1, bytes, 0, 0, false}, site);
  const uint8_t* from = core.UseLocal(Pipe::kVector, source, bytes, Access::kRead, site);
  std::memmove(core.UseLocal(Pipe::kVector, target, bytes, Access::kWrite, site), from, bytes);
}

void SetAtomic(Operation operation, Type type) { Core::Running()->atomic = {operation, type}; }
void ClearAtomic() { Core::Running()->atomic.reset(); }

void ReadLocal(void* value, Local source, uint32_t bytes, Site site) {
  Core& core = *Core::Running();
  std::memcpy(value, core.UseLocal(Pipe::kScalar, source, bytes, Access::kRead, site), bytes);
}

void WriteLocal(Local target, const void* value, uint32_t bytes, Site site) {
  Core& core = *Core::Running();
  std::memcpy(core.UseLocal(Pipe::kScalar, target, bytes, Access::kWrite, site), value, bytes);
}

void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site site) {
  Core& core = *Core::Running();
  std::memcpy(value, core.UseGlobal(Pipe::kScalar, source, bytes, Access::kRead, site), bytes);
}

void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site) {
  Core& core = *Core::Running();
  std::memcpy(core.UseGlobal(Pipe::kScalar, target, bytes, Access::kWrite, site), value, bytes);
}

}  // namespace cpu_model
