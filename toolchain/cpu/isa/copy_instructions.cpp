// The instructions of the copy engines.
#include <algorithm>
#include <cstring>

#include "isa/core.h"

namespace cpu_model {
namespace {

Core& BeginCopy(Pipe pipe, const Runs& runs, Site site) {
  Core& core = Core::Begin(pipe, runs.padded ? "DataCopyPad" : "DataCopy", site);
  if (!runs.padded && runs.bytes % kUnitBytes != 0) {
    Report("dropped-tail", {"DataCopy of ", runs.bytes, " bytes would leave out the last ",
                            runs.bytes % kUnitBytes});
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

// Calls `copy` with how far each turn moves the target and the source.
template <typename Copy>
void ForEachTurn(const CopyLoops& loops, Copy copy) {
  if (loops.counts[0] == 1 && loops.counts[1] == 1) return copy(0, 0);
  for (uint64_t outer = 0; outer < loops.counts[1]; ++outer) {
    for (uint64_t inner = 0; inner < loops.counts[0]; ++inner) {
      copy(inner * loops.targetStrides[0] + outer * loops.targetStrides[1],
           inner * loops.sourceStrides[0] + outer * loops.sourceStrides[1]);
    }
  }
}

void LoadRuns(Core& core, Local target, uint64_t source, const Runs& runs, const Padding& padding) {
  const uint64_t localBytes = RoundUp(padding.left + runs.bytes + padding.right, kUnitBytes);
  for (uint32_t run = 0; run < runs.count; ++run) {
    const Range whole = core.Locate(target, localBytes);
    const Range data = Range::At(whole.Data() + padding.left, runs.bytes);
    Pad(core, {whole.begin, data.begin}, padding);
    core.Load(data, source);
    Pad(core, {data.end, whole.end}, padding);
    source += runs.bytes + runs.sourceGap;
    target = target.Skip(localBytes + runs.targetGap);
  }
}

void LoadCompactRuns(Core& core, Local target, uint64_t source, const Runs& runs,
                     const Padding& padding) {
  Range rest = core.Locate(target, RoundUp(runs.count * runs.bytes, kUnitBytes));
  for (uint32_t run = 0; run < runs.count; ++run, rest.begin += runs.bytes) {
    core.Load({rest.begin, rest.begin + runs.bytes}, source + run * (runs.bytes + runs.sourceGap));
  }
  Pad(core, rest, padding);
}

void StoreRuns(Core& core, uint64_t target, Local source, const Runs& runs) {
  for (uint32_t run = 0; run < runs.count; ++run) {
    core.Store(target, core.Locate(source, runs.bytes, runs.isCompact ? run * runs.bytes : 0));
    if (!runs.isCompact) source = source.Skip(RoundUp(runs.bytes, kUnitBytes) + runs.sourceGap);
    target += runs.bytes + runs.targetGap;
  }
}

struct ElementLoad {
  // Fills the innermost `depth` dimensions. With no source, they are padding.
  void Fill(uint32_t depth, uint64_t offset, std::optional<uint64_t> source) const {
    if (depth == 0) {
      const Range element = core.Locate(target, size, offset);
      if (source) return core.Load(element, *source);
      return void(std::memcpy(core.Write(element), padding, size));
    }
    const Dimension& own = dimensions[depth - 1];
    if (own.count == 0) return;
    const int64_t end = int64_t{own.count} + own.rightPadding;
    for (int64_t i = -int64_t{own.leftPadding}; i < end; ++i, offset += own.targetStride * size) {
      const int64_t nearest = std::clamp<int64_t>(i, 0, own.count - 1);
      const bool isPadding = !source || (i != nearest && padding);
      Fill(depth - 1, offset,
           isPadding ? std::nullopt : std::optional(*source + nearest * own.sourceStride * size));
    }
  }

  Core& core;
  Local target;
  const Dimension* dimensions;
  uint64_t size;
  const void* padding;
};

}  // namespace

[[gnu::flatten]] void Load(Local target, uint64_t source, Runs runs, Padding padding, Site site) {
  Core& core = BeginCopy(Pipe::kLoad, runs, site);
  if (runs.bytes == 0) return;
  ForEachTurn(core.loadLoops, [&](uint64_t to, uint64_t from) {
    if (runs.isCompact) return LoadCompactRuns(core, target.Skip(to), source + from, runs, padding);
    LoadRuns(core, target.Skip(to), source + from, runs, padding);
  });
}

[[gnu::flatten]] void Store(uint64_t target, Local source, Runs runs, Site site) {
  Core& core = BeginCopy(Pipe::kStore, runs, site);
  if (runs.bytes == 0) return;
  ForEachTurn(core.storeLoops, [&](uint64_t to, uint64_t from) {
    StoreRuns(core, target + to, source.Skip(from), runs);
  });
}

void LoadElements(Local target, uint64_t source, const Dimension* dimensions, uint32_t count,
                  uint32_t elementBytes, const void* padding, Site site) {
  Core& core = Core::Begin(Pipe::kLoad, "DataCopy", site);
  ElementLoad{core, target, dimensions, elementBytes, padding}.Fill(count, 0, source);
}

void SetCopyLoops(Pipe pipe, const CopyLoops& loops) {
  Core& core = *Core::Running();
  (pipe == Pipe::kLoad ? core.loadLoops : core.storeLoops) = loops;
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
