// The instructions of the copy engines.
#include <algorithm>
#include <cstring>

#include "isa/core.h"

namespace cpu_model {
namespace {

// A copy's shape in bytes, once it is known to fit the device's fields.
struct Runs {
  uint32_t count;
  uint64_t bytes;
  uint64_t sourceGap;
  uint64_t targetGap;
};

struct PaddingBytes {
  uint32_t left;
  uint32_t right;
  const void* value;
  uint32_t valueBytes;  // Zero leaves the padding undefined, whatever the value.
};

void CheckFields(CopyKind kind, const CopyShape& shape) {
  constexpr const char* kOverflow = "field-overflow";
  if (kind.fields == CopyKind::kNarrow) {
    if (uint64_t(shape.length) > UINT16_MAX) {
      Fail(kOverflow, "blockLen does not fit its field, which holds 0 to 65535");
    }
    if (shape.count > 1 && uint64_t(shape.sourceGap | shape.targetGap) > UINT16_MAX) {
      Fail(kOverflow, "a stride does not fit its field, which holds 0 to 65535");
    }
  }
  if (uint64_t(shape.count) > 4095) {
    Fail(kOverflow, "blockCount does not fit its field, which holds 0 to 4095");
  }
  if (kind.isPadded && uint64_t(shape.length) > 2097151) {
    Fail(kOverflow, "blockLen does not fit its field, which holds 0 to 2097151");
  }
}

// DataCopyPad counts in bytes, except for the gaps in the local buffer.
Runs RunsOf(Pipe pipe, CopyKind kind, const CopyShape& shape) {
  CheckFields(kind, shape);
  const uint64_t local = kind.fields == CopyKind::kInBytes ? 1 : kUnitBytes;
  const uint64_t other = kind.isPadded ? 1 : local;
  const Runs runs{uint32_t(shape.count), shape.length * other,
                  shape.sourceGap * (pipe == Pipe::kLoad ? other : local),
                  shape.targetGap * (pipe == Pipe::kStore ? other : local)};
  if (kind.architecture < Architecture::kC220 && (runs.count == 0 || runs.bytes == 0)) {
    Fail("unsupported", "this architecture does not define an empty copy");
  }
  if (!kind.isPadded && runs.bytes % kUnitBytes != 0) {
    Report("dropped-tail", {"DataCopy of ", runs.bytes, " bytes would leave out the last ",
                            runs.bytes % kUnitBytes});
  }
  return runs;
}

// A division is slow, and nearly every element's size is a power of two.
bool IsMultiple(uint64_t value, uint32_t size) {
  return (size & (size - 1) ? value % size : value & (size - 1)) == 0;
}

void CheckAlignment(CopyKind kind, uint64_t global, const Runs& runs) {
  if (!kind.isPadded && !IsMultiple(global, kind.elementBytes)) {
    Fail("misaligned", "a global operand of DataCopy must be aligned to its element");
  }
  if (kind.isPadded && kind.fields != CopyKind::kInBytes &&
      !IsMultiple(runs.bytes, kind.elementBytes)) {
    Fail("misaligned", "blockLen must be a multiple of the element's size");
  }
}

PaddingBytes BytesOf(const Padding& padding, CopyKind kind) {
  const uint32_t size = kind.elementBytes, left = padding.left * size, right = padding.right * size;
  if (left > 32 || right > 32) Fail("unsupported", "each padding is at most 32 bytes");
  if (constexpr uint64_t kZero = 0;
      size == 8 && padding.value && std::memcmp(padding.value, &kZero, size) != 0) {
    Fail("unsupported", "a 64-bit type can be padded only with 0");
  }
  // Before the 950, the value fills up the last unit only if some padding is asked for.
  const bool isDefined = kind.architecture == Architecture::kC310 || left + right > 0;
  return {left, right, padding.value, kind.isPadded && isDefined ? size : 0};
}

Core& BeginCopy(Pipe pipe, CopyKind kind, Site site) {
  return Core::Begin(pipe, kind.isPadded ? "DataCopyPad" : "DataCopy", site);
}

[[gnu::noinline]] void Pad(Core& core, Range range, const PaddingBytes& padding) {
  uint8_t* bytes = core.Write(range);
  const bool hasPreset = core.padValue.size() == padding.valueBytes;
  const void* value = padding.value ? padding.value : hasPreset ? core.padValue.data() : nullptr;
  if (!value || padding.valueBytes == 0) return core.RemoveValues(range, core.current);
  for (uint64_t at = 0; at < range.Bytes(); at += padding.valueBytes) {
    std::memcpy(bytes + at, value, std::min<uint64_t>(padding.valueBytes, range.Bytes() - at));
  }
}

// Nearly every copy is one run, and then takes a short path.
bool IsOneRun(const Runs& runs, const CopyLoops& loops) {
  return runs.count == 1 && loops.counts[0] == 1 && loops.counts[1] == 1;
}

// Calls `copy` with how far each turn moves the target and the source.
template <typename Copy>
[[gnu::noinline]] void ForEachTurn(const CopyLoops& loops, Copy copy) {
  for (uint64_t outer = 0; outer < loops.counts[1]; ++outer) {
    for (uint64_t inner = 0; inner < loops.counts[0]; ++inner) {
      copy(inner * loops.targetStrides[0] + outer * loops.targetStrides[1],
           inner * loops.sourceStrides[0] + outer * loops.sourceStrides[1]);
    }
  }
}

void LoadRuns(Core& core, Local target, uint64_t source, const Runs& runs,
              const PaddingBytes& padding) {
  const uint64_t localBytes = RoundUp(padding.left + runs.bytes + padding.right, kUnitBytes);
  for (uint32_t run = 0; run < runs.count; ++run) {
    const Range whole = core.Locate(target, localBytes);
    const Range data = Range::At(whole.Data() + padding.left, runs.bytes);
    if (padding.left > 0) Pad(core, {whole.begin, data.begin}, padding);
    core.Load(data, source);
    if (data.end < whole.end) Pad(core, {data.end, whole.end}, padding);
    source += runs.bytes + runs.sourceGap;
    target = target.Skip(localBytes + runs.targetGap);
  }
}

void LoadCompactRuns(Core& core, Local target, uint64_t source, const Runs& runs,
                     const PaddingBytes& padding) {
  Range rest = core.Locate(target, RoundUp(runs.count * runs.bytes, kUnitBytes));
  for (uint32_t run = 0; run < runs.count; ++run, rest.begin += runs.bytes) {
    core.Load({rest.begin, rest.begin + runs.bytes}, source + run * (runs.bytes + runs.sourceGap));
  }
  if (rest.Bytes() > 0) Pad(core, rest, padding);
}

void StoreRuns(Core& core, uint64_t target, Local source, const Runs& runs, bool isCompact) {
  for (uint32_t run = 0; run < runs.count; ++run) {
    core.Store(target, core.Locate(source, runs.bytes, isCompact ? run * runs.bytes : 0));
    if (!isCompact) source = source.Skip(RoundUp(runs.bytes, kUnitBytes) + runs.sourceGap);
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

[[gnu::flatten]] void Load(Local target, uint64_t source, CopyKind kind, CopyShape shape,
                           Padding elements, Site site) {
  Core& core = BeginCopy(Pipe::kLoad, kind, site);
  const Runs runs = RunsOf(Pipe::kLoad, kind, shape);
  CheckAlignment(kind, source, runs);
  const PaddingBytes padding = BytesOf(elements, kind);
  if (runs.bytes == 0) return;
  if (IsOneRun(runs, core.loadLoops) &&
      padding.left + padding.right + runs.bytes % kUnitBytes == 0) {
    return core.Load(core.Locate(target, runs.bytes), source);
  }
  ForEachTurn(core.loadLoops, [=, &core](uint64_t to, uint64_t from) {
    if (kind.isCompact) return LoadCompactRuns(core, target.Skip(to), source + from, runs, padding);
    LoadRuns(core, target.Skip(to), source + from, runs, padding);
  });
}

[[gnu::flatten]] void Store(uint64_t target, Local source, CopyKind kind, CopyShape shape,
                            Site site) {
  Core& core = BeginCopy(Pipe::kStore, kind, site);
  const Runs runs = RunsOf(Pipe::kStore, kind, shape);
  CheckAlignment(kind, target, runs);
  if (runs.bytes == 0) return;
  if (IsOneRun(runs, core.storeLoops)) return core.Store(target, core.Locate(source, runs.bytes));
  ForEachTurn(core.storeLoops, [=, &core](uint64_t to, uint64_t from) {
    StoreRuns(core, target + to, source.Skip(from), runs, kind.isCompact);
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

void Move(Local target, Local source, CopyKind kind, CopyShape shape, Site site) {
  Core& core = BeginCopy(Pipe::kVector, kind, site);
  const Runs runs = RunsOf(Pipe::kVector, kind, shape);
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
