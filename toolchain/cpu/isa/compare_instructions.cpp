// The vector unit's comparisons into bits, and its selections by them.
#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

enum SelectMode : uint8_t { kSameBitsForEachRepeat, kTensorAndScalar, kTwoTensors };

// Values are tracked by the byte, and one good bit may be all that the kernel wants of it.
Staged BitsOf(Relation relation, Type type, Collected x, Collected y) {
  const uint64_t count = RoundUp(x.states.size(), 8);
  for (Collected* side : {&x, &y}) {
    side->bytes.resize(count * SizeOf(type));
    side->states.resize(count, Collected::kLeftOut);
  }
  Staged bits{std::vector<uint8_t>(count / 8), std::vector<bool>(count / 8, true)};
  CompareArrays(relation, type, bits.bytes.data(), x.bytes.data(), y.bytes.data(), count);
  for (uint64_t i = 0; i < count; ++i) {
    if (x.states[i] == Collected::kLeftOut) bits.bytes[i / 8] &= ~(1 << i % 8);
    if (x.states[i] != Collected::kLacksValue && y.states[i] != Collected::kLacksValue) {
      bits.isMissing[i / 8] = false;
    }
  }
  return bits;
}

void CheckSelectMode(const Call& call, const Core& core, uint8_t mode, bool hasScalar) {
  if (hasScalar != (mode == kTensorAndScalar)) {
    Fail("unsupported", "VSEL_TENSOR_SCALAR_MODE takes a scalar, and no other mode does");
  }
  if (mode == kSameBitsForEachRepeat || call.architecture == Architecture::kC310) return;
  if (call.architecture == Architecture::kC100) {
    Report("unsupported", "this architecture has only the first mode of Select");
  } else if (core.buffer.Unallocated().bytes < 8 * 1024) {
    Report("local-overflow", "this mode of Select needs 8 KiB of the local buffer left free");
  }
}

}  // namespace

void Compare(Call call, Relation relation, Operand bits, Operand a, Operand b, Extent extent) {
  Core& core = BeginVector(call);
  const bool isOlder = call.architecture != Architecture::kC310;
  if (isOlder && a.type == Type::kInt32 && relation != Relation::kEqual) {
    Report("unsupported", "this architecture compares int32_t only with EQ");
  }
  // Before the 950, only a comparison into the register heeds the mask's bits.
  const bool ignoresBits = isOlder && !bits.IsAbsent();
  Lanes lanes = Lanes::Of(call, extent, SizeOf(a.type), ignoresBits);
  if (ignoresBits) lanes.bits[0] = lanes.bits[1] = ~0ul;
  if (extent.form == Extent::kCount && lanes.count * lanes.size % kRepeatBytes != 0) {
    Report("misaligned", "the count of a Compare must cover a multiple of 256 bytes");
  }

  Operands operands(core);
  Collected x = operands.Collect(a, lanes), y = operands.Collect(b, lanes);
  const Staged results = BitsOf(relation, a.type, std::move(x), std::move(y));
  if (!bits.IsAbsent()) return operands.Write(bits.tensor, results, Overlap::kInPlace);
  VectorRegisters::Bytes& comparison = core.vector.comparison = {};
  std::copy_n(results.bytes.begin(), std::min(results.bytes.size(), comparison.size()),
              comparison.begin());
}

void Select(Call call, uint8_t mode, Operand target, Operand bits, Operand a, Operand b,
            Extent extent) {
  Core& core = BeginVector(call);
  const uint8_t* comparison = core.vector.comparison.data();
  const Operand other = b.IsAbsent() ? Operand{a.type, {}, 1, 8, comparison} : b;
  CheckSelectMode(call, core, mode,
                  a.scalar || a.isOneElement || other.scalar || other.isOneElement);
  const Lanes lanes = Lanes::Of(call, extent, SizeOf(target.type));
  const uint64_t period = mode == kSameBitsForEachRepeat ? kRepeatBytes / lanes.size : lanes.count;

  lanes.ForEachStretch([&](Stretch stretch) {
    Operands operands(core);
    // A stretch that wraps around starts at bit 0.
    const uint64_t first = stretch.index % period, end = std::min(first + stretch.count, period);
    const Input choice = bits.IsAbsent()
                             ? Input{comparison + first / 8, {}, {}}
                             : operands.Source({bits.tensor, first / 8}, (end + 7) / 8 - first / 8);
    const Input x = operands.Source(a, stretch), y = operands.Source(other, stretch);
    const Output results = operands.Target(target, stretch);
    std::vector<bool> isMissing(stretch.count);
    for (uint64_t i = 0; i < stretch.count; ++i) {
      const uint64_t bit = (first + i) % period, byte = bit / 8 - first / 8;
      const Input& chosen = choice.data[byte] >> bit % 8 & 1 ? x : y;
      std::memmove(results.data + i * lanes.size, chosen.data + i * lanes.size, lanes.size);
      isMissing[i] = choice.Lacks(byte) || chosen.Lacks(i);
    }
    operands.LeaveWithoutValue(results, [&](uint64_t i) { return isMissing[i]; });
  });
}

void LoadComparisonRegister(Call call, Local source) {
  Core& core = BeginVector(call);
  VectorRegisters::Bytes& comparison = core.vector.comparison;
  const Input bytes = Operands(core).Source(Anywhere(source, 16), comparison.size());
  std::copy_n(bytes.data, comparison.size(), comparison.begin());
}

void StoreComparisonRegister(Call call, Local target) {
  Core& core = BeginVector(call);
  const VectorRegisters::Bytes& comparison = core.vector.comparison;
  const Output bytes = Operands(core).Target(Anywhere(target, 16), comparison.size(), 1);
  std::copy(comparison.begin(), comparison.end(), bytes.data);
}

}  // namespace cpu_model
