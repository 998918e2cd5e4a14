// The vector instructions that move the elements that offsets or bits pick.
#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

// None for an offset that holds no value.
std::optional<uint64_t> OffsetAt(const Input& offsets, uint64_t index, uint32_t base,
                                 uint32_t alignment) {
  if (offsets.Lacks(index)) return std::nullopt;
  uint32_t offset;
  std::memcpy(&offset, offsets.data + index * sizeof(offset), sizeof(offset));
  offset += base;
  if (offset % alignment != 0) {
    Report("misaligned",
           "offsets are in bytes, and must be multiples of " + std::to_string(alignment));
  }
  return offset;
}

// Appends the piece of `bytes` bytes at each of the offsets.
Staged Fetch(Operands& operands, Local source, const Input& offsets, uint64_t count, uint32_t base,
             uint32_t bytes) {
  constexpr uint8_t kNothing[kUnitBytes] = {};
  Staged pieces;
  for (uint64_t i = 0; i < count; ++i) {
    if (const auto offset = OffsetAt(offsets, i, base, bytes)) {
      pieces.Append(operands.Source({source, *offset}, bytes), 0, bytes);
    } else {
      pieces.Append(kNothing, bytes, true);
    }
  }
  return pieces;
}

bool IsInPattern(uint8_t pattern, uint32_t element) {
  if (pattern <= 2) return element % 2 == pattern - 1u;
  return pattern == 7 || element % 4 == pattern - 3u;
}

}  // namespace

void Gather(Call call, Operand target, Local source, Local offsets, uint32_t base, Extent extent) {
  Core& core = BeginVector(call);
  const Lanes lanes = Lanes::Of(call, extent, SizeOf(target.type));
  lanes.ForEachStretch([&](Stretch stretch) {
    Operands operands(core);
    const Input list = operands.Source({offsets, stretch.index * 4ul}, stretch.count, 4);
    const Staged results = Fetch(operands, source, list, stretch.count, base, lanes.size);
    // The results may replace the offsets, but not the source.
    const Position at = stretch.In(target, lanes.size);
    const bool replacesOffsets = target.tensor.offset == offsets.offset;
    operands.Write(at, results, replacesOffsets ? Overlap::kInPlace : Overlap::kNone);
  });
}

void GatherUnits(Call call, Operand target, Local source, Local offsets, int64_t repeats) {
  Core& core = BeginVector(call);
  const uint64_t blockStride = std::max<uint16_t>(target.blockStride, 1);
  for (uint64_t unit = 0; unit < CheckRepeats(call, repeats) * 8; ++unit) {
    Operands operands(core);
    const Input offset = operands.Source({offsets, unit * 4}, 1, 4);
    const uint64_t place = unit / 8 * target.repeatStride + unit % 8 * blockStride;
    operands.Write({target.tensor, place * kUnitBytes},
                   Fetch(operands, source, offset, 1, 0, kUnitBytes), Overlap::kNone);
  }
}

void Scatter(Call call, Local target, Operand source, Local offsets, uint32_t base, Extent extent) {
  Core& core = BeginVector(call);
  const Lanes lanes = Lanes::Of(call, extent, SizeOf(source.type));
  lanes.ForEachStretch([&](Stretch stretch) {
    Operands operands(core);
    const Input list = operands.Source({offsets, stretch.index * 4ul}, stretch.count, 4);
    core.ReadValues(list.range);  // Nothing could record where an unknown offset wrote.
    const Input values =
        operands.Source(stretch.In(source, lanes.size), stretch.count * lanes.size);
    for (uint64_t i = 0; i < stretch.count; ++i) {
      const auto offset = OffsetAt(list, i, base, lanes.size);
      Staged element;
      element.Append(values, i * lanes.size, lanes.size);
      if (offset) operands.Write({target, *offset}, element, Overlap::kNone);
    }
  });
}

uint64_t Compress(Call call, Local target, Operand source, const Pattern& pattern,
                  const uint32_t* counter, uint32_t repeats) {
  Core& core = BeginVector(call);
  const bool isM200 = call.architecture == Architecture::kM200;
  if (pattern.bits.IsAbsent() && (pattern.number < 1 || pattern.number > (isM200 ? 6 : 7))) {
    Fail("unsupported", "this architecture has no such pattern for GatherMask");
  }
  const uint32_t size = SizeOf(source.type);
  const Lanes lanes = !counter ? Lanes::WholeRepeats(repeats, size)
                      : isM200 ? Lanes{*counter, size, kRepeatBytes / size, true}
                               : Lanes::RepeatsOfLength(repeats, *counter, size);
  core.vector.mask = {};

  Operands operands(core);
  Staged kept;
  lanes.ForEachStretch([&](Stretch stretch) {
    const Input values = operands.Source(stretch.In(source, size), stretch.count * size);
    const uint64_t firstByte = stretch.first / 8;
    const Position at{pattern.bits.tensor,
                      stretch.repeat * pattern.bits.repeatStride * kUnitBytes + firstByte};
    const Input bits =
        pattern.bits.IsAbsent() ? Input{} : operands.Source(at, (stretch.count + 7) / 8);
    if (!bits.isMissing.empty()) core.ReadValues(bits.range);  // They decide the count.
    for (uint32_t i = 0; i < stretch.count; ++i) {
      const bool isKept = bits.data ? bits.data[i / 8] >> i % 8 & 1
                                    : IsInPattern(pattern.number, stretch.first + i);
      if (isKept) kept.Append(values, i * size, size);
    }
  });
  operands.Write(target, kept, Overlap::kAny);
  return kept.bytes.size() / size;
}

}  // namespace cpu_model
