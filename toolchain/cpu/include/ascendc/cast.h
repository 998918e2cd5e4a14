// Conversions between element types.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

// In the order of cpu_model::Rounding.
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
};

template <typename To, typename From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, uint32_t count,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN_PAIR(Cast, From, To);
  Convert(call, cpu_model::Of(dst), cpu_model::Of(src), cpu_model::Rounding(mode),
          cpu_model::kModesOf<cpu_model::table::Pair::Cast, From, To>, {count});
}

// A repeat is 256 bytes of the wider type.
template <typename To, typename From, bool kSetsMask = true>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
          cpu_model::Mask mask, int64_t repeats, const UnaryRepeatParams& strides,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN_PAIR(Cast, From, To);
  Convert(call, cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),
          cpu_model::Of(src, strides.srcBlkStride, strides.srcRepStride), cpu_model::Rounding(mode),
          cpu_model::kModesOf<cpu_model::table::Pair::Cast, From, To>,
          mask.Repeated(repeats, kSetsMask));
}

template <typename T, RoundMode kMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
              Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Truncate, T);
  Convert(call, cpu_model::Of(dst), cpu_model::Of(src), cpu_model::Rounding(kMode),
          cpu_model::table::rounded, {count});
}

// Each conversion from int32_t to half multiplies by it.
template <typename Use = void>
void SetDeqScale(half scale) {
  CPU_MODEL_REQUIRE(SetDeqScale, Use);
  cpu_model::SetDequantizationScale(scale);
}

template <typename From, typename To, RoundMode kMode>
To ScalarCast(From value) {
  static_assert(cpu_model::kModesOf<cpu_model::table::Pair::ScalarCast, From, To> >> int(kMode) & 1,
                "this architecture has no ScalarCast between these types in this mode");
  To result;
  cpu_model::ConvertScalar(cpu_model::kTypeOf<To>, &result, value, cpu_model::Rounding(kMode));
  return result;
}

template <typename From, typename To, RoundMode kMode>
To Cast(From value) {
  return ScalarCast<From, To, kMode>(value);
}

#if __CCE_AICORE__ >= 220
inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }
inline float Cast(bfloat16_t value) { return value; }
inline bfloat16_t Cast(float value) { return value; }
#endif

}  // namespace AscendC
