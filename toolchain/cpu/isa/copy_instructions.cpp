// The instructions of the copy engines.
#include <algorithm>
#include <cstring>

#include "isa/core.h"

namespace cpu_model {
namespace {

Core& BeginCopy(Pipe pipe, const Runs& runs, Site site) {
  Core& core = Core::Begin(pipe, runs.padded ? "DataCopyPad" : "DataCopy", site);
  if (!runs.padded && runs.bytes % kUnitBytes != 0) {
    Report("dropped-tail", "DataCopy of " + std::to_string(runs.bytes) +
                               " bytes would leave out the last " +
                               std::to_string(runs.bytes % kUnitBytes));
  }
  return core;
}

void Pad(Core& core, Range range, const Padding& padding) {
  if (range.Bytes() == 0) return;
  uint8_t* bytes = core.Write(range);
  const bool hasPreset = core.padValue.size() == padding.valueBytes;
  const void* value = padding.value ? padding.value : hasPreset ? core.padValue.data() : nullptr;
  if (!value || padding.valueBytes == 0) return core.RemoveValues(range, core.current);
  for (uint64_t at = 0; at < range.Bytes(); at += padding.valueBytes) {
    std::memcpy(bytes + at, value, std::min<uint64_t>(padding.valueBytes, range.Bytes() - at));
  }
}

}  // namespace

void Load(Local target, uint64_t source, Runs runs, Padding padding, Site site) {
  Core& core = BeginCopy(Pipe::kLoad, runs, site);
  const uint64_t localBytes = RoundUp(padding.left + runs.bytes + padding.right, kUnitBytes);
  for (uint32_t run = 0; run < runs.count && runs.bytes > 0; ++run) {
    const Range whole = core.Locate(target, localBytes);
    const Range data = Range::At(whole.Data() + padding.left, runs.bytes);
    Pad(core, {whole.begin, data.begin}, padding);
    core.Load(data, source);
    Pad(core, {data.end, whole.end}, padding);
    source += runs.bytes + runs.sourceGap;
    target = target.Skip(localBytes + runs.targetGap);
  }
}

void Store(uint64_t target, Local source, Runs runs, Site site) {
  Core& core = BeginCopy(Pipe::kStore, runs, site);
  for (uint32_t run = 0; run < runs.count && runs.bytes > 0; ++run) {
    core.Store(target, core.Locate(source, runs.bytes));
    source = source.Skip(RoundUp(runs.bytes, kUnitBytes) + runs.sourceGap);
    target += runs.bytes + runs.targetGap;
  }
}

void Move(Local target, Local source, Runs runs, Site site) {
  Core& core = BeginCopy(Pipe::kVector, runs, site);
  for (uint32_t run = 0; run < runs.count; ++run) {
    core.Move(core.Locate(target, runs.bytes), core.Locate(source, runs.bytes));
    source = source.Skip(runs.bytes + runs.sourceGap);
    target = target.Skip(runs.bytes + runs.targetGap);
  }
}

void SetAtomic(Operation operation, Type type, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SetAtomic", site);
  core.atomic = {operation, type, core.current};
}

void ClearAtomic() { Core::Running()->atomic.reset(); }

void SetPadding(const void* value, uint32_t bytes) {
  const auto* first = static_cast<const uint8_t*>(value);
  Core::Running()->padValue.assign(first, first + bytes);
}

}  // namespace cpu_model
