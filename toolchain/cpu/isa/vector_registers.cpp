// The instructions that set the vector unit's registers, and how a call's extent uses the mask.
#include "isa/stretches.h"

namespace cpu_model {
namespace {

constexpr uint64_t LowBits(uint64_t count) { return count < 64 ? (1ul << count) - 1 : ~0ul; }

void Apply(const Extent& extent, uint32_t size, VectorMask& mask) {
  mask.bitsSetting.reset();
  if (extent.form == Extent::kMaskBits) return void(std::copy_n(extent.mask, 2, mask.bits));
  const uint64_t length = extent.mask[0];
  if (length > kRepeatBytes / size) Fail("unsupported", "the mask is longer than a repeat");
  if (mask.isCounter) Fail("unsupported", "a mask's length needs SetMaskNorm first");
  mask.bits[0] = LowBits(length);
  mask.bits[1] = length > 64 ? LowBits(length - 64) : 0;
}

void CheckNotEmpty(const Call& call, uint64_t count) {
  if (count == 0 && call.architecture != Architecture::kC220) {
    Report("unsupported", "this architecture does not define a vector call of no elements");
  }
}

uint32_t CheckCount(const Call& call, int64_t count) {
  if (count < 0 || count > INT32_MAX) {
    Fail("field-overflow",
         "the count is " + std::to_string(int32_t(count)) + ", which is negative");
  }
  CheckNotEmpty(call, count);
  return count;
}

}  // namespace

uint32_t CheckRepeats(Call call, int64_t repeats) {
  if (repeats < 0 || repeats > UINT8_MAX) {
    Core::Begin(Pipe::kVector, call.name, call.site);
    Fail("field-overflow",
         "the number of repeats is " + std::to_string(repeats) + ", and its field holds 0 to 255");
  }
  return repeats;
}

Lanes Lanes::Of(const Call& call, const Extent& extent, uint32_t size, bool allowsEmptyMask) {
  VectorMask& mask = Core::Running()->vector.mask;
  if (extent.form == Extent::kCount) {
    // Before the 950, a call by count works through the mask register and then resets it.
    if (call.architecture != Architecture::kC310) mask = {};
    const uint64_t count = CheckCount(call, extent.count);
    if (count * size > Core::Running()->buffer.Whole().Bytes()) {
      Fail("local-out-of-bounds",
           "the count is " + std::to_string(count) + ", more than the local buffer holds");
    }
    return {count, size};
  }
  if (size == 1) Fail("unsupported", "a call on 8-bit elements takes only a count");
  if (extent.form != Extent::kMaskRegister) Apply(extent, size, mask);
  const uint32_t perRepeat = kRepeatBytes / size;
  if (mask.isCounter) return {CheckCount(call, mask.bits[0]), size, perRepeat, true};

  Lanes lanes = WholeRepeats(CheckRepeats(call, extent.count), size);
  CheckNotEmpty(call, lanes.count);
  lanes.bits[0] = mask.bits[0] & LowBits(perRepeat);
  lanes.bits[1] = perRepeat > 64 ? mask.bits[1] : 0;
  if (lanes.count > 0 && (lanes.bits[0] | lanes.bits[1]) == 0 && !allowsEmptyMask) {
    Report("zero-mask", "the mask picks no element");
  }
  return lanes;
}

void VectorRegisters::CheckNoMaskIsLeft() const {
  if (mask.isCounter) {
    ReportAt("mask-left-on", "the kernel ends in counter mode; call SetMaskNorm",
             *mask.counterSetting);
  } else if (mask.bitsSetting && !mask.IsFull()) {
    ReportAt("mask-left-on", "the kernel ends with this mask set; call ResetMask",
             *mask.bitsSetting);
  }
}

void SetMask(Call call, Extent mask, uint32_t elementBytes) {
  Core& core = Core::Begin(Pipe::kScalar, call.name ? call.name : "SetMask", call.site);
  Apply(mask, elementBytes, core.vector.mask);
  // A repeat of 32-bit elements has no use for the upper half, so such a mask can be whole too.
  const bool isWhole = elementBytes >= 4 && core.vector.mask.bits[0] == ~0ul;
  if (call.name && !isWhole) core.vector.mask.bitsSetting = core.current;
}

void SetCounterMode(Call call, bool isCounter) {
  Core& core = Core::Begin(Pipe::kScalar, call.name, call.site);
  // The vendor's own kernels end counter mode and leave the count in the register.
  if (core.vector.mask.isCounter) core.vector.mask.bitsSetting.reset();
  core.vector.mask.isCounter = isCounter;
  core.vector.mask.counterSetting = core.current;
}

void ResetMaskAndMode() { Core::Running()->vector.mask = {}; }
void SetSaturation(bool saturates) { Core::Running()->vector.saturates = saturates; }
bool IsSaturating() { return Core::Running()->vector.saturates; }
void SetDequantizationScale(float scale) { Core::Running()->vector.dequantizationScale = scale; }

}  // namespace cpu_model
