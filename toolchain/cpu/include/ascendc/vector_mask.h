// The vector unit's registers: the mask that picks the elements of a repeat, and saturation.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class SaturationMode : uint8_t { FLOAT };

constexpr uint64_t FULL_MASK = ~0ul;
// For a call whose `isSetMask` is false.
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

template <typename T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, Site site = Site::Here()) {
  cpu_model::SetMask({"SetVectorMask", site, cpu_model::kArchitecture},
                     {0, cpu_model::Extent::kMaskBits, {low, high}}, sizeof(T));
}

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t count, Site site = Site::Here()) {
  if (kMode == MaskMode::COUNTER) return SetVectorMask<T>(0, count, site);
  cpu_model::SetMask({"SetVectorMask", site, cpu_model::kArchitecture},
                     cpu_model::Mask(count).Repeated(0), sizeof(T));
}

template <typename Use = void>
void SetMaskCount(Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(SetMaskCount, Use);
  cpu_model::SetCounterMode({"SetMaskCount", site, cpu_model::kArchitecture}, true);
}

template <typename Use = void>
void SetMaskNorm(Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(SetMaskNorm, Use);
  cpu_model::SetCounterMode({"SetMaskNorm", site, cpu_model::kArchitecture}, false);
}

template <typename Use = void>
void ResetMask(Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(ResetMask, Use);
  SetVectorMask<half>(FULL_MASK, FULL_MASK, site);
}

template <typename Use = void>
void InitSocState() {
  CPU_MODEL_REQUIRE(InitSocState, Use);
  cpu_model::ClearAtomic();
  cpu_model::ResetMaskAndMode();
}

// The vendor's own helper, which many kernels call before a call that does not set the mask.
struct AscendCUtils {
  template <typename T>
  static void SetMask(int32_t count, Site site = Site::Here()) {
    cpu_model::SetMask({nullptr, site, cpu_model::kArchitecture},
                       cpu_model::Mask(count).Repeated(0), sizeof(T));
  }
  static void ResetMask(Site site = Site::Here()) { SetMask<half>(128, site); }
};

template <SaturationMode, typename Use = void>
void SetSaturationFlag(bool saturates) {
  CPU_MODEL_REQUIRE(SetSaturationFlag, Use);
  cpu_model::SetSaturation(saturates);
}

template <SaturationMode, typename Use = void>
bool GetSaturationFlag() {
  CPU_MODEL_REQUIRE(SetSaturationFlag, Use);
  return cpu_model::IsSaturating();
}

// Bit 48 turns saturation off. Bit 60, which lets it do so on the 950, is always on here.
template <int8_t kFirst, int8_t kLast, typename Use = void>
int64_t GetCtrlSpr() {
  CPU_MODEL_REQUIRE(SetCtrlSpr, Use);
  static_assert(kFirst == kLast && (kFirst == 48 || kFirst == 60),
                "control bits other than 48 and 60 are not modelled");
  return kFirst == 60 || !cpu_model::IsSaturating();
}

template <int8_t kFirst, int8_t kLast>
void SetCtrlSpr(int64_t value, Site site = Site::Here()) {
  if (value == GetCtrlSpr<kFirst, kLast>()) return;
  if (kFirst == 60) cpu_model::Refuse("unsupported", "clearing bit 60 is not modelled", site);
  cpu_model::SetSaturation(value == 0);
}

template <int8_t kFirst, int8_t kLast>
void ResetCtrlSpr() {
  SetCtrlSpr<kFirst, kLast>(kFirst == 60);
}

}  // namespace AscendC
