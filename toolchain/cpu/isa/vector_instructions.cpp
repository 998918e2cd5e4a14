// The instructions of the vector unit.
#include <cstring>

#include "isa/range_set.h"
#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

// `work` takes the target, both sources and their length.
template <typename Work>
void Elementwise(Core& core, Type type, const Operand& target, const Operand& a, const Operand& b,
                 const Extent& extent, Work work) {
  if (target.blockStride == 0) Fail("unsupported", "a destination's block stride must not be 0");
  // A source may not be an earlier repeat's result, except to accumulate in one place.
  const bool accumulates = target.repeatStride == 0 && b.repeatStride == 0;
  RangeSet results;
  ForEachStretch(extent, SizeOf(type), [&](Stretch stretch) {
    Operands operands(core, stretch);
    const Input first = operands.Source(type, a), second = operands.Source(type, b);
    const Output result = operands.Target(type, target);
    if (extent.isMasked) {
      if (results.Overlaps(first.range) || (results.Overlaps(second.range) && !accumulates)) {
        Operands::ReportOverlap();
      }
      results.Add(result.range);
    }
    work(result.data, first.data, second.data, stretch.count);
    operands.LeaveWithoutValue(result,
                               [&](uint64_t i) { return first.Lacks(i) || second.Lacks(i); });
  });
}

}  // namespace

void Compute(const char* name, Operation operation, Type type, const Operand& target,
             const Operand& a, const Operand& b, const Extent& extent, Site site) {
  Core& core = Core::Begin(Pipe::kVector, name, site);
  Elementwise(core, type, target, a, b, extent,
              [&](uint8_t* result, const uint8_t* x, const uint8_t* y, uint32_t count) {
                CombineArrays(operation, type, result, x, y, count);
                if (core.saturates) SaturateArray(type, result, count);
              });
}

void Compute(const char* name, Function function, Type type, const Operand& target,
             const Operand& a, const Operand& b, const Extent& extent, Site site) {
  Core& core = Core::Begin(Pipe::kVector, name, site);
  Elementwise(core, type, target, a, b, extent,
              [&](uint8_t* result, const uint8_t* x, const uint8_t* y, uint32_t count) {
                EvaluateArrays(function, type, result, x, y, count);
                if (core.saturates && function != Function::kCopy)
                  SaturateArray(type, result, count);
              });
}

void SetSaturation(bool saturates) { Core::Running()->saturates = saturates; }

VectorMask& MaskRegister() { return Core::Running()->mask; }

void Convert(Type to, const Operand& target, Type from, const Operand& source, Rounding rounding,
             const Extent& extent, Site site) {
  Core& core = Core::Begin(Pipe::kVector, "Cast", site);
  ForEachStretch(extent, std::max(SizeOf(to), SizeOf(from)), [&](Stretch stretch) {
    Operands operands(core, stretch);
    const Input values = operands.Source(from, source);
    const Output results = operands.Target(to, target);
    ConvertArray(to, results.data, from, values.data, rounding, stretch.count);
    if (core.saturates) SaturateArray(to, results.data, stretch.count);
    operands.LeaveWithoutValue(results, [&](uint64_t i) { return values.Lacks(i); });
  });
}

void Compare(Relation relation, Type type, Local target, Local a, const Operand& b, uint32_t count,
             Site site) {
  Operands operands(Core::Begin(Pipe::kVector, "Compare", site), {count});
  if (count * SizeOf(type) % kRepeatBytes != 0) {
    Report("misaligned", "the count of a Compare must cover a multiple of 256 bytes");
  }
  const Input first = operands.Source(type, {a}), second = operands.Source(type, b);
  const Output bits = operands.Target(target, count / 8, 1);
  CompareArrays(relation, type, bits.data, first.data, second.data, count / 8 * 8);
  // Values are tracked by the byte, and one good bit may be all that the kernel wants of it.
  operands.LeaveWithoutValue(bits, [&](uint64_t byte) {
    for (uint64_t i = 8 * byte; i < 8 * byte + 8; ++i) {
      if (!first.Lacks(i) && !second.Lacks(i)) return false;
    }
    return true;
  });
}

void Select(Selection selection, Type type, Local target, Local mask, Local a, const Operand& b,
            uint32_t count, Site site) {
  Core& core = Core::Begin(Pipe::kVector, "Select", site);
  if (core.buffer.UnallocatedBytes() < selection.scratchBytes) {
    Report("local-overflow", "this mode of Select needs 8 KiB of the local buffer left free");
  }
  Operands operands(core, {count});
  const uint64_t size = SizeOf(type);
  const uint64_t period = selection.reusesMask ? kRepeatBytes / size : count;
  const Input bits = operands.Source(mask, (std::min<uint64_t>(period, count) + 7) / 8, 1);
  const Input first = operands.Source(type, {a}), second = operands.Source(type, b);
  const Output results = operands.Target(type, {target});
  SelectArrays(type, results.data, bits.data, period, first.data, second.data, count);
  operands.LeaveWithoutValue(results, [&](uint64_t i) {
    const uint64_t byte = i % period / 8;
    return bits.Lacks(byte) || (bits.data[byte] >> i % 8 & 1 ? first : second).Lacks(i);
  });
}

void Reduce(const char* name, Reduction reduction, Type type, Local target, Local source,
            Local work, uint32_t count, Site site) {
  Core& core = Core::Begin(Pipe::kVector, name, site);
  if (count == 0) return;
  const uint64_t size = SizeOf(type);
  Operands operands(core);
  const Input values = operands.RequiredSource(source, count, size);
  std::vector<uint8_t> result = ReduceArray(reduction, type, values.data, count);
  if (core.saturates && !reduction.withIndex) SaturateArray(type, result.data(), 1);

  const uint64_t repeats = std::max<uint64_t>(count * size / kRepeatBytes, 1);
  operands.Spoil(work, repeats * reduction.workPerRepeat * size);
  const Output output = operands.Target(Unaligned(target), result.size(), 1, Overlap::kAny);
  std::memcpy(output.data, result.data(), result.size());
}

}  // namespace cpu_model
