// The vector unit's element-wise instructions: arithmetic and conversions.
#include "isa/range_set.h"
#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

// A conversion from int32_t to half is a dequantization on every architecture.
void ConvertElements(const Core& core, Type to, uint8_t* target, Type from, const uint8_t* source,
                     Rounding rounding, uint64_t count) {
  if (from != Type::kInt32 || to != Type::kHalf) {
    return ConvertArray(to, target, from, source, rounding, count);
  }
  const std::optional<float> scale = core.vector.dequantizationScale;
  if (!scale) Report("unsupported", "a conversion from int32_t to half needs SetDeqScale first");
  DequantizeArray(target, source, scale.value_or(1), count);
}

// Works in the wider of the two types.
void EvaluateAndConvert(const Core& core, Function function, Type to, uint8_t* target, Type from,
                        const uint8_t* a, const uint8_t* b, uint64_t count) {
  std::vector<uint8_t> x(count * std::max(SizeOf(to), SizeOf(from))), y(x.size());
  if (SizeOf(to) > SizeOf(from)) {
    ConvertArray(to, x.data(), from, a, Rounding::kNone, count);
    ConvertArray(to, y.data(), from, b, Rounding::kNone, count);
    return EvaluateArrays(function, to, target, x.data(), y.data(), count);
  }
  // The scale of a dequantization may be negative, so the ReLU has to come last.
  const bool endsWithRelu = function == Function::kAddRelu && from == Type::kInt32;
  EvaluateArrays(endsWithRelu ? Function::kAdd : function, from, x.data(), a, b, count);
  ConvertElements(core, to, target, from, x.data(), Rounding::kNone, count);
  if (endsWithRelu) EvaluateArrays(Function::kRelu, to, target, target, nullptr, count);
}

void Evaluate(Core& core, Function function, const Operand& target, const Operand& a,
              const Operand& b, const Lanes& lanes) {
  // A source may not be an earlier repeat's result, except to accumulate in one place.
  const bool accumulates = target.repeatStride == 0 && b.repeatStride == 0;
  RangeSet results;
  lanes.ForEachStretch([&](Stretch stretch) {
    Operands operands(core);
    const Input x = operands.Source(a, stretch), y = operands.Source(b, stretch);
    const Input old = ReadsTarget(function) ? operands.Source(target, stretch) : Input{};
    const Output result = operands.Target(target, stretch);
    if (lanes.IsRepeated()) {
      if (results.Overlaps(x.range) || (results.Overlaps(y.range) && !accumulates)) {
        Operands::ReportOverlap();
      }
      results.Add(result.range);
    }
    if (old.data) std::memmove(result.data, old.data, result.range.Bytes());
    if (a.type == target.type) {
      EvaluateArrays(function, a.type, result.data, x.data, y.data, stretch.count, stretch.index);
    } else {
      EvaluateAndConvert(core, function, target.type, result.data, a.type, x.data, y.data,
                         stretch.count);
    }
    if (core.vector.saturates && function != Function::kCopy) {
      SaturateArray(target.type, result.data, stretch.count);
    }
    operands.LeaveWithoutValue(
        result, [&](uint64_t i) { return x.Lacks(i) || y.Lacks(i) || old.Lacks(i); });
  });
}

// Whether it is an `Operation` on whole arrays of one type.
bool IsCombination(const Core& core, Function function, const Operand& target, const Operand& a,
                   const Operand& b, const Lanes& lanes) {
  const auto isArray = [&](const Operand& source) {
    return source.type == target.type && !source.scalar && !source.isOneElement;
  };
  return function <= Function::kOr && !lanes.IsRepeated() && !core.vector.saturates && isArray(a) &&
         isArray(b);
}

// The bytes that hold a stretch of 4-bit elements, as an operand and a stretch of their own.
std::pair<Operand, Stretch> PairsOf(Operand nibbles, Stretch stretch) {
  if (stretch.first % 2 != 0 || stretch.count % 2 != 0) {
    Fail("misaligned", "a Cast takes int4b_t elements only in pairs");
  }
  nibbles.type = Type::kUint8;
  return {nibbles, {stretch.count / 2, stretch.repeat, stretch.first / 2}};
}

void ConvertFromInt4(Operands& operands, const Operand& target, const Operand& source,
                     Stretch stretch) {
  const auto [bytes, half] = PairsOf(source, stretch);
  const Input pairs = operands.Source(bytes, half);
  const std::vector<uint8_t> values = UnpackInt4(pairs.data, stretch.count);
  const Output results = operands.Target(target, stretch);
  ConvertArray(target.type, results.data, Type::kInt8, values.data(), Rounding::kNone,
               stretch.count);
  operands.LeaveWithoutValue(results, [&](uint64_t i) { return pairs.Lacks(i / 2); });
}

void ConvertToInt4(Operands& operands, const Operand& target, const Operand& source,
                   Rounding rounding, Stretch stretch) {
  const auto [bytes, half] = PairsOf(target, stretch);
  const Input values = operands.Source(source, stretch);
  std::vector<uint8_t> whole(stretch.count);
  ConvertArray(Type::kInt8, whole.data(), source.type, values.data, rounding, stretch.count);
  const Output pairs = operands.Target(bytes, half);
  PackInt4(pairs.data, whole);
  operands.LeaveWithoutValue(
      pairs, [&](uint64_t i) { return values.Lacks(2 * i) || values.Lacks(2 * i + 1); });
}

uint32_t WiderSize(Type a, Type b) {
  return std::max(a == Type::kInt4 ? 1 : SizeOf(a), b == Type::kInt4 ? 1 : SizeOf(b));
}

}  // namespace

void Compute(Call call, Function function, Operand target, Operand a, Operand b, Extent extent) {
  Core& core = BeginVector(call);
  const Lanes lanes = Lanes::Of(call, extent, WiderSize(target.type, a.type));
  if (core.isChecked || !IsCombination(core, function, target, a, b, lanes)) {
    return Evaluate(core, function, target, a, b, lanes);
  }
  const uint64_t bytes = lanes.count * lanes.size;
  core.Combine({static_cast<Operation>(function), target.type}, core.Locate(target.tensor, bytes),
               core.Locate(a.tensor, bytes), core.Locate(b.tensor, bytes));
}

void CopyRepeats(Call call, Operand target, Operand source, Extent extent) {
  Core& core = BeginVector(call);
  Lanes lanes = Lanes::Of(call, extent, SizeOf(target.type));
  if (lanes.isCounted) {
    lanes = Lanes::RepeatsOfLength(CheckRepeats(call, extent.count), lanes.count, lanes.size);
  }
  Evaluate(core, Function::kCopy, target, source, {}, lanes);
}

void Convert(Call call, Operand target, Operand source, Rounding rounding, uint32_t modes,
             Extent extent) {
  Core& core = BeginVector(call);
  if (!(modes >> static_cast<int>(rounding) & 1)) {
    Report("unsupported", "this architecture has no such rounding mode for these types");
  }
  Lanes::Of(call, extent, WiderSize(target.type, source.type)).ForEachStretch([&](Stretch stretch) {
    Operands operands(core);
    if (source.type == Type::kInt4) return ConvertFromInt4(operands, target, source, stretch);
    if (target.type == Type::kInt4) {
      return ConvertToInt4(operands, target, source, rounding, stretch);
    }
    const Input values = operands.Source(source, stretch);
    const Output results = operands.Target(target, stretch);
    // Kernels often widen in place, from the upper half of the target.
    std::vector<uint8_t> copy;
    if (values.range.Overlaps(results.range)) {
      copy.assign(values.data, values.data + values.range.Bytes());
    }
    ConvertElements(core, target.type, results.data, source.type,
                    copy.empty() ? values.data : copy.data(), rounding, stretch.count);
    if (core.vector.saturates) SaturateArray(target.type, results.data, stretch.count);
    operands.LeaveWithoutValue(results, [&](uint64_t i) { return values.Lacks(i); });
  });
}

void ConvertScalar(Type to, void* result, float value, Rounding rounding) {
  ConvertArray(to, static_cast<uint8_t*>(result), Type::kFloat,
               reinterpret_cast<const uint8_t*>(&value), rounding, 1);
}

// The vendor's routines have barriers between their steps. On the 950 they work in registers.
void FinishRoutine(Call call, Local work, uint64_t bytes) {
  Core& core = *Core::Running();
  core.Await(Pipe::kVector, core.Finish(Pipe::kVector));
  if (call.architecture == Architecture::kC310) return;
  Operands(BeginVector(call)).Spoil(work, std::min<uint64_t>(bytes, work.bytes));
  core.Await(Pipe::kVector, core.Finish(Pipe::kVector));
}

}  // namespace cpu_model
