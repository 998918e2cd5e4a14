// The instructions of the vector unit.
#include <cstring>

#include "model/range_set.h"
#include "model/vector_operands.h"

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
    uint8_t* result = operands.Target(type, target);
    if (extent.isMasked) {
      const uint64_t bytes = stretch.count * SizeOf(type);
      const auto isResult = [&](const uint8_t* at) {
        return results.Overlaps(Range::At(at, bytes));
      };
      if (isResult(first.data) || (isResult(second.data) && !accumulates)) {
        Operands::FailOnOverlap();
      }
      results.Add(Range::At(result, bytes));
    }
    work(result, first.data, second.data, stretch.count);
    operands.LeaveWithoutValue([&](uint64_t i) { return first.Lacks(i) || second.Lacks(i); });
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
    uint8_t* results = operands.Target(to, target);
    ConvertArray(to, results, from, values.data, rounding, stretch.count);
    if (core.saturates) SaturateArray(to, results, stretch.count);
    operands.LeaveWithoutValue([&](uint64_t i) { return values.Lacks(i); });
  });
}

void Compare(Relation relation, Type type, Local target, Local a, const Operand& b, uint32_t count,
             Site site) {
  Operands operands(Core::Begin(Pipe::kVector, "Compare", site), {count});
  if (count * SizeOf(type) % kRepeatBytes != 0) {
    Fail("misaligned", "the count of a Compare must cover a multiple of 256 bytes");
  }
  const Input first = operands.Source(type, {a}), second = operands.Source(type, b);
  CompareArrays(relation, type, operands.TargetBytes(target, count / 8), first.data, second.data,
                count);
  // Values are tracked by the byte, and one good bit may be all that the kernel wants of it.
  operands.LeaveWithoutValue([&](uint64_t byte) {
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
    Fail("local-overflow", "this mode of Select needs 8 KiB of the local buffer left free");
  }
  Operands operands(core, {count});
  const uint64_t size = SizeOf(type);
  const uint64_t period = selection.reusesMask ? kRepeatBytes / size : count;
  const Input bits = operands.SourceBytes(mask, (std::min<uint64_t>(period, count) + 7) / 8);
  const Input first = operands.Source(type, {a}), second = operands.Source(type, b);
  SelectArrays(type, operands.Target(type, {target}), bits.data, period, first.data, second.data,
               count);
  operands.LeaveWithoutValue([&](uint64_t i) {
    const uint64_t byte = i % period / 8;
    return bits.Lacks(byte) || (bits.data[byte] >> i % 8 & 1 ? first : second).Lacks(i);
  });
}

void Reduce(const char* name, Reduction reduction, Type type, Local target, Local source,
            Local work, uint32_t count, Site site) {
  Core& core = Core::Begin(Pipe::kVector, name, site);
  if (count == 0) return;
  const uint64_t size = SizeOf(type);
  const Range values = core.ReadLocal(source, count * size);
  std::vector<uint8_t> result = ReduceArray(reduction, type, values.Data(), count);
  if (core.saturates && !reduction.withIndex) SaturateArray(type, result.data(), 1);

  const uint64_t repeats = std::max<uint64_t>(values.Bytes() / kRepeatBytes, 1);
  if (const uint64_t workBytes = repeats * reduction.workPerRepeat * size) {
    core.buffer.values.Remove(core.UseLocal(work, workBytes, Access::kWrite), core.current);
  }
  // The result alone needs no whole unit.
  const uint32_t skipped = target.offset % kUnitBytes;
  const Local unit{target.offset - skipped, target.bytes + skipped};
  std::memcpy(core.UseLocal(unit, result.size(), Access::kWrite, skipped).Data(), result.data(),
              result.size());
}

}  // namespace cpu_model
