#include "isa/vector_operands.h"

#include <cstring>

namespace cpu_model {
namespace {

// Whether each repeat overwrites only what has been read. Operands of one width must also coincide
// or be apart within a repeat.
bool Trails(Range target, Range source) {
  if (target.begin > source.begin || target.end > source.end) return false;
  const uint64_t distance = source.begin - target.begin;
  return distance == 0 || distance >= kRepeatBytes || target.Bytes() != source.Bytes();
}

}  // namespace

Input Operands::Source(Position at, uint64_t count, uint32_t size) {
  const Range range = sources_.emplace_back(core_.Locate(at.unit, count * size, at.skippedBytes));
  Input input{core_.Read(range), range, {}};
  for (const Gap& gap : core_.GapsIn(range)) {
    if (!cause_) cause_ = gap.cause.value_or(core_.current);
    input.isMissing.resize(count);
    const auto first = input.isMissing.begin();
    std::fill(first + (gap.range.begin - range.begin) / size,
              first + RoundUp(gap.range.end - range.begin, size) / size, true);
  }
  return input;
}

Input Operands::Source(const Operand& operand, Stretch stretch) {
  if (operand.IsAbsent()) return {};
  const uint32_t size = SizeOf(operand.type);
  if (!operand.scalar && !operand.isOneElement) {
    return Source(stretch.In(operand, size), stretch.count, size);
  }
  Input element{static_cast<const uint8_t*>(operand.scalar), {}, {}};
  if (operand.isOneElement) {
    element = Source(Anywhere(operand.tensor, size), 1, size);
    sources_.pop_back();  // It is read before any result is written.
  }
  uint8_t* repeated = repeatedScalars_.emplace_back(stretch.count * size).data();
  FillArray(operand.type, repeated, element.data, stretch.count);
  return {repeated, {}, std::vector<bool>(element.Lacks(0) ? stretch.count : 0, true)};
}

// It grows with each stretch, so that a count beyond all reason fails before it takes memory.
Collected Operands::Collect(const Operand& operand, const Lanes& lanes) {
  const uint64_t size = SizeOf(operand.type);
  Collected all;
  const auto growTo = [&](uint64_t count) {
    all.bytes.resize(count * size);
    all.states.resize(count, Collected::kLeftOut);
  };
  lanes.ForEachStretch([&](Stretch stretch) {
    const Input input = Source(operand, stretch);
    growTo(stretch.index);
    all.bytes.insert(all.bytes.end(), input.data, input.data + stretch.count * size);
    for (uint32_t i = 0; i < stretch.count; ++i) {
      all.states.push_back(input.Lacks(i) ? Collected::kLacksValue : Collected::kHasValue);
    }
  });
  growTo(lanes.count);
  return all;
}

Output Operands::Target(Position at, uint64_t count, uint32_t size, Overlap overlap) {
  const Range range = core_.Locate(at.unit, count * size, at.skippedBytes);
  const auto isInTheWay = [&](Range source) {
    return source.Overlaps(range) && (overlap == Overlap::kNone || !Trails(range, source));
  };
  if (overlap != Overlap::kAny && std::any_of(sources_.begin(), sources_.end(), isInTheWay)) {
    ReportOverlap();
  }
  return {core_.Write(range), range, size};
}

Output Operands::Target(const Operand& operand, Stretch stretch) {
  if (operand.blockStride == 0) Fail("unsupported", "a destination's block stride must not be 0");
  const uint32_t size = SizeOf(operand.type);
  return Target(stretch.In(operand, size), stretch.count, size);
}

void Operands::Write(Position at, const Staged& results, Overlap overlap) {
  if (results.bytes.empty()) return;
  const Output output = Target(at, results.bytes.size(), 1, overlap);
  std::memcpy(output.data, results.bytes.data(), results.bytes.size());
  LeaveWithoutValue(output, [&](uint64_t i) { return results.isMissing[i]; });
}

void Operands::Spoil(Position at, uint64_t bytes) {
  if (bytes > 0) core_.RemoveValues(Target(at, bytes, 1, Overlap::kAny).range, core_.current);
}

}  // namespace cpu_model
