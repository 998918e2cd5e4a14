// The mask register, which picks the elements of a vector call that has repeats and strides.
#pragma once

#include "ascendc/availability.h"

namespace cpu_model {

constexpr uint64_t LowBits(uint64_t count) { return count < 64 ? (1ul << count) - 1 : ~0ul; }

// The first `count` elements of each repeat.
template <typename T>
void SetMask(uint64_t count, Site site) {
  if (count > 256 / sizeof(T)) Refuse("unsupported", "the mask is longer than a repeat", site);
  VectorMask& mask = MaskRegister();
  if (mask.isCounter) Refuse("unsupported", "a mask's length needs SetMaskNorm first", site);
  mask.bits[0] = LowBits(count);
  mask.bits[1] = count > 64 ? LowBits(count - 64) : 0;
}

// The elements of each repeat whose bits are set.
template <typename T>
void SetMask(const uint64_t* bits, Site) {
  MaskRegister().bits[0] = bits[0];
  MaskRegister().bits[1] = sizeof(T) <= 2 ? bits[1] : 0;
}

}  // namespace cpu_model

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

constexpr uint64_t FULL_MASK = ~0ul;
// For a call whose `isSetMask` is false.
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low) {
  cpu_model::MaskRegister().bits[0] = low;
  cpu_model::MaskRegister().bits[1] = high;
}

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t count, cpu_model::Site site = cpu_model::Site::Here()) {
  if (kMode == MaskMode::COUNTER) return SetVectorMask<T>(0, count);
  cpu_model::SetMask<T>(count, site);
}

#if __CCE_AICORE__ != 100
inline void SetMaskCount() { cpu_model::MaskRegister().isCounter = true; }
inline void SetMaskNorm() { cpu_model::MaskRegister().isCounter = false; }
inline void ResetMask() { SetVectorMask<half>(FULL_MASK, FULL_MASK); }
#endif

}  // namespace AscendC
