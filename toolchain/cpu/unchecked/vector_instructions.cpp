// The vector unit.
#include "numbers/stretches.h"
#include "unchecked/block.h"

namespace cpu_model {
namespace {

using unchecked::At;
using unchecked::Block;
using unchecked::LocalMemory;

// Null for an operand that is absent. An instruction has at most one scalar.
uint8_t* ElementsOf(Type type, const Operand& operand, Stretch stretch) {
  if (!operand.scalar) {
    if (operand.IsAbsent()) return nullptr;
    const Stretch::Start start = stretch.In(operand, SizeOf(type));
    return At(start.unit) + start.skippedBytes;
  }
  static thread_local std::vector<uint8_t> repeated;
  repeated.resize(stretch.count * SizeOf(type));
  FillArray(type, repeated.data(), operand.scalar, stretch.count);
  return repeated.data();
}

void SaturateIfSet(Type type, uint8_t* results, uint64_t count) {
  if (Block::running->saturates) SaturateArray(type, results, count);
}

}  // namespace

void Compute(const char* /*name*/, Operation operation, Type type, const Operand& target,
             const Operand& a, const Operand& b, const Extent& extent, Site) {
  if (!extent.isMasked && !a.scalar && !b.scalar) {
    LocalMemory& memory = Block::running->Memory();
    const uint64_t bytes = extent.count * SizeOf(type);
    const uint8_t *x = memory.ToRead(a.tensor, bytes), *y = memory.ToRead(b.tensor, bytes);
    uint8_t* results = memory.ToWrite(target.tensor, bytes);
    CombineArrays(operation, type, results, x, y, extent.count);
    return SaturateIfSet(type, results, extent.count);
  }
  ForEachStretch(extent, SizeOf(type), [&](Stretch stretch) {
    uint8_t* results = ElementsOf(type, target, stretch);
    CombineArrays(operation, type, results, ElementsOf(type, a, stretch),
                  ElementsOf(type, b, stretch), stretch.count);
    SaturateIfSet(type, results, stretch.count);
  });
}

void Compute(const char* /*name*/, Function function, Type type, const Operand& target,
             const Operand& a, const Operand& b, const Extent& extent, Site) {
  ForEachStretch(extent, SizeOf(type), [&](Stretch stretch) {
    uint8_t* results = ElementsOf(type, target, stretch);
    EvaluateArrays(function, type, results, ElementsOf(type, a, stretch),
                   ElementsOf(type, b, stretch), stretch.count);
    if (function != Function::kCopy) SaturateIfSet(type, results, stretch.count);
  });
}

void SetSaturation(bool saturates) { Block::running->saturates = saturates; }

VectorMask& MaskRegister() { return Block::running->mask; }

void Convert(Type to, const Operand& target, Type from, const Operand& source, Rounding rounding,
             const Extent& extent, Site) {
  ForEachStretch(extent, std::max(SizeOf(to), SizeOf(from)), [&](Stretch stretch) {
    uint8_t* results = ElementsOf(to, target, stretch);
    ConvertArray(to, results, from, ElementsOf(from, source, stretch), rounding, stretch.count);
    SaturateIfSet(to, results, stretch.count);
  });
}

void Compare(Relation relation, Type type, Local target, Local a, const Operand& b, uint32_t count,
             Site) {
  CompareArrays(relation, type, At(target), At(a), ElementsOf(type, b, {count}), count);
}

void Select(Selection selection, Type type, Local target, Local mask, Local a, const Operand& b,
            uint32_t count, Site) {
  const uint64_t period = selection.reusesMask ? kRepeatBytes / SizeOf(type) : count;
  SelectArrays(type, At(target), At(mask), period, At(a), ElementsOf(type, b, {count}), count);
}

void Reduce(const char* /*name*/, Reduction reduction, Type type, Local target, Local source,
            Local /*work*/, uint32_t count, Site) {
  if (count == 0) return;
  const std::vector<uint8_t> result = ReduceArray(reduction, type, At(source), count);
  std::memcpy(At(target), result.data(), result.size());
  if (!reduction.withIndex) SaturateIfSet(type, At(target), 1);
}

}  // namespace cpu_model
