// Conversions between element types.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

// Only declared, so that a kernel may name it in a branch that `if constexpr` discards.
struct int4b_t;

enum class RoundMode : char {
  CAST_NONE = 'N',
  CAST_RINT = 'R',
  CAST_FLOOR = 'F',
  CAST_CEIL = 'C',
  CAST_ROUND = 'A',
  CAST_TRUNC = 'T',
  CAST_ODD = 'O',
};

}  // namespace AscendC

namespace cpu_model {

template <typename To, typename From>
CPU_MODEL_INLINE void CastAs(Operand target, Operand source, AscendC::RoundMode mode,
                             const Extent& extent, Site site) {
  constexpr uint32_t kModes = LettersOf(CastModes<To, From>());
  static_assert(kModes != 0, "the CPU model has no Cast between these types on this architecture");
  const auto letter = static_cast<char>(mode);
  CPU_MODEL_REQUIRE(kModes >> (letter - 'A') & 1, NoSuchRounding,
                    "this architecture has no such rounding mode for this Cast");
  Convert(kTypeOf<To>, target, kTypeOf<From>, source, static_cast<Rounding>(letter), extent, site);
}

}  // namespace cpu_model

namespace AscendC {

template <typename To, typename From>
CPU_MODEL_INLINE void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
                           uint32_t count, Site site = Site::Here()) {
  cpu_model::CastAs<To, From>(cpu_model::Of(dst), cpu_model::Of(src), mode,
                              cpu_model::First(count, site), site);
}

// A repeat is 256 bytes of the wider type.
template <typename To, typename From, bool kSetsMask = true, typename Mask>
CPU_MODEL_INLINE void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
                           Mask mask, uint8_t repeats, const UnaryRepeatParams& strides,
                           Site site = Site::Here()) {
  using Wider = char[sizeof(To) > sizeof(From) ? sizeof(To) : sizeof(From)];
  cpu_model::CastAs<To, From>(cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),
                              cpu_model::Of(src, strides.srcBlkStride, strides.srcRepStride), mode,
                              cpu_model::Repeated<Wider, kSetsMask>(mask, repeats, site), site);
}

}  // namespace AscendC
