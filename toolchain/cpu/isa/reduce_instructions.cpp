// The vector unit's reductions.
#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

struct Reduced {
  uint64_t value;  // In its first bytes.
  uint64_t index;  // Of the first element that has this value.
  Collected::State state;
};

// Neighbours first, as the device adds within a repeat.
Reduced ReduceRange(const Core& core, Operation operation, Type type, const Collected& all,
                    uint64_t first, uint64_t count) {
  const uint64_t size = SizeOf(type);
  if (first >= all.states.size()) return {0, 0, Collected::kLeftOut};
  if (count == 1) {
    Reduced one{0, first, all.states[first]};
    std::memcpy(&one.value, &all.bytes[first * size], size);
    return one;
  }
  uint64_t half = 1;
  while (2 * half < count) half *= 2;
  const Reduced left = ReduceRange(core, operation, type, all, first, half);
  const Reduced right = ReduceRange(core, operation, type, all, first + half, count - half);
  if (right.state == Collected::kLeftOut) return left;
  if (left.state == Collected::kLeftOut) return right;

  Reduced both{0, 0, std::max(left.state, right.state)};
  auto* result = reinterpret_cast<uint8_t*>(&both.value);
  CombineArrays(operation, type, result, reinterpret_cast<const uint8_t*>(&left.value),
                reinterpret_cast<const uint8_t*>(&right.value), 1);
  if (core.vector.saturates) SaturateArray(type, result, 1);
  both.index = both.value == right.value && both.value != left.value ? right.index : left.index;
  return both;
}

// What the 950 writes for a group that the mask leaves out.
uint64_t IdentityOf(Operation operation, Type type) {
  const float infinity = operation == Operation::kMax ? -INFINITY : INFINITY;
  uint64_t value = 0;
  if (operation != Operation::kAdd) ConvertScalar(type, &value, infinity, Rounding::kNone);
  return value;
}

// An index is as wide as the value, except alone.
Staged LayOut(const Reduced& reduced, Results results, uint32_t size) {
  const bool lacksValue = reduced.state == Collected::kLacksValue;
  Staged staged;
  if (results == Results::kIndex) staged.Append(&reduced.index, 4, lacksValue);
  if (results == Results::kIndexAndValue) staged.Append(&reduced.index, size, lacksValue);
  if (results != Results::kIndex) staged.Append(&reduced.value, size, lacksValue);
  if (results == Results::kValueAndIndex) staged.Append(&reduced.index, size, lacksValue);
  return staged;
}

void Remember(Core& core, Operation operation, const Reduced& reduced, uint32_t size) {
  const Staged staged = LayOut(reduced, Results::kValueAndIndex, size);
  auto& kept = operation == Operation::kAdd ? core.vector.sum : core.vector.extreme;
  std::copy(staged.bytes.begin(), staged.bytes.end(), kept.begin());
}

void CheckGroups(const Call& call, Operation operation, Group group, Results results, Type to,
                 Type from) {
  const bool widens = call.architecture == Architecture::kC310 && operation == Operation::kAdd &&
                      ((from == Type::kInt16 && to == Type::kInt32) ||
                       (from == Type::kUint16 && to == Type::kUint32));
  if (to != from && !widens) Fail("unsupported", "the destination must have the source's type");
  if (group == Group::kPair && operation != Operation::kAdd) {
    Fail("unsupported", "pairs can only be added");
  }
  const Results last = call.architecture == Architecture::kC100   ? Results::kValueAndIndex
                       : call.architecture == Architecture::kM200 ? Results::kIndexAndValue
                                                                  : Results::kIndex;
  if (group == Group::kRepeat && operation != Operation::kAdd && results > last) {
    Report("unsupported", "this architecture has no such ReduceOrder");
  }
}

}  // namespace

void ReduceGroups(Call call, Operation operation, Group group, Results results, Operand target,
                  Operand source, Extent extent) {
  Core& core = BeginVector(call);
  CheckGroups(call, operation, group, results, target.type, source.type);
  const bool findsExtremes = group == Group::kRepeat && operation != Operation::kAdd;
  if (!findsExtremes) results = Results::kValue;
  const Lanes lanes =
      Lanes::Of(call, extent, SizeOf(source.type), call.architecture == Architecture::kC220);
  Operands operands(core);
  Collected all = operands.Collect(source, lanes);
  const uint32_t size = SizeOf(target.type);
  if (target.type != source.type) {
    const std::vector<uint8_t> narrow = all.bytes;
    all.bytes.resize(lanes.count * size);
    ConvertArray(target.type, all.bytes.data(), source.type, narrow.data(), Rounding::kNone,
                 lanes.count);
  }

  const uint32_t length = group == Group::kPair   ? 2
                          : group == Group::kUnit ? kUnitBytes / lanes.size
                                                  : lanes.perRepeat;
  const uint32_t groups = lanes.perRepeat / length;
  for (uint64_t first = 0; first < lanes.count; first += length) {
    Reduced reduced = ReduceRange(core, operation, target.type, all, first, length);
    reduced.index -= first;
    if (reduced.state == Collected::kLeftOut) {
      if (call.architecture != Architecture::kC310 || group == Group::kRepeat) continue;
      reduced.value = IdentityOf(operation, target.type);
    }
    const Staged staged = LayOut(reduced, results, size);
    const uint64_t each = staged.bytes.size(), number = first / length;
    const uint64_t place = number / groups * groups * target.repeatStride + number % groups;
    const uint32_t alignment = std::min<uint32_t>(each * groups, kUnitBytes);
    operands.Write(Anywhere(target.tensor, alignment, place * each), staged, Overlap::kAny);
  }
  if (findsExtremes && lanes.count > 0) {
    Remember(core, operation, ReduceRange(core, operation, target.type, all, 0, lanes.count), size);
  }
}

void ReduceAll(Call call, Operation operation, bool withIndex, Local target, Operand source,
               Local work, Extent extent) {
  Core& core = BeginVector(call);
  const bool isC220 = call.architecture == Architecture::kC220,
             isSum = operation == Operation::kAdd;
  // The vendor's library splits more repeats than a field holds.
  Lanes lanes = Lanes::Of(call,
                          {extent.form == Extent::kCount ? extent.count : extent.count != 0,
                           extent.form,
                           {extent.mask[0], extent.mask[1]}},
                          SizeOf(source.type), isC220);
  if (lanes.IsRepeated() && !lanes.isCounted) lanes.count *= std::max<int64_t>(extent.count, 0);
  if (lanes.count == 0) return;
  Operands operands(core);
  const Collected all = operands.Collect(source, lanes);
  const Reduced reduced = ReduceRange(core, operation, source.type, all, 0, lanes.count);
  if (reduced.state == Collected::kLeftOut) return;
  Remember(core, operation, reduced, lanes.size);

  // The work tensor takes a sum, or a value and an index, for each repeat. The 910B adds by count
  // in a register instead, and its scalar unit waits for the sum and writes it.
  const bool sumsInRegister = isC220 && isSum && extent.form == Extent::kCount;
  const uint64_t repeats = std::max<uint64_t>(lanes.count * lanes.size / kRepeatBytes, 1);
  const uint64_t each = isSum ? !sumsInRegister : call.architecture == Architecture::kC310 ? 0 : 2;
  operands.Spoil(work, repeats * each * lanes.size);
  const Results results = withIndex ? Results::kValueAndIndex : Results::kValue;
  operands.Write(Anywhere(target, lanes.size), LayOut(reduced, results, lanes.size), Overlap::kAny);
  if (sumsInRegister) core.Await(Pipe::kScalar, core.Finish(Pipe::kVector));
}

void ReduceAxis(Call call, Operation operation, bool reducesRows, Local target, Operand source,
                uint32_t rows, uint32_t columns, uint32_t pitch) {
  Core& core = BeginVector(call);
  if (rows == 0 || columns == 0) return;
  const uint64_t size = SizeOf(source.type);
  Operands operands(core);
  const Collected matrix =
      operands.Collect(source, {(rows - 1ul) * pitch + columns, uint32_t(size)});
  const auto [lines, length] = reducesRows ? std::pair(rows, columns) : std::pair(columns, rows);
  Staged results;
  for (uint64_t i = 0; i < lines; ++i) {
    Collected line;
    for (uint64_t j = 0; j < length; ++j) {
      const uint64_t at = reducesRows ? i * pitch + j : j * pitch + i;
      line.bytes.insert(line.bytes.end(), &matrix.bytes[at * size],
                        &matrix.bytes[at * size] + size);
      line.states.push_back(matrix.states[at]);
    }
    const Reduced reduced = ReduceRange(core, operation, source.type, line, 0, length);
    results.Append(&reduced.value, size, reduced.state == Collected::kLacksValue);
  }
  operands.Write(target, results, Overlap::kNone);
  FinishRoutine(call, {}, 0);
}

void ReadReduced(bool isSum, void* results, uint32_t bytes) {
  const VectorRegisters& registers = Core::Running()->vector;
  std::memcpy(results, (isSum ? registers.sum : registers.extreme).data(), bytes);
}

}  // namespace cpu_model
