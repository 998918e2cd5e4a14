// Conversions between element types.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

enum class RoundMode : char {
  CAST_NONE = 'N',
  CAST_RINT = 'R',
  CAST_FLOOR = 'F',
  CAST_CEIL = 'C',
  CAST_ROUND = 'A',
  CAST_TRUNC = 'T',
  CAST_ODD = 'O',
};

template <typename To, typename From>
CPU_MODEL_INLINE void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
                           uint32_t count, Site site = Site::Here()) {
  constexpr uint32_t kModes = cpu_model::LettersOf(cpu_model::CastModes<To, From>());
  static_assert(kModes != 0, "this architecture has no Cast between these types");
  const auto letter = static_cast<char>(mode);
  CPU_MODEL_REQUIRE(kModes >> (letter - 'A') & 1, NoSuchRounding,
                    "this architecture has no such rounding mode for this Cast");
  cpu_model::Convert(cpu_model::kTypeOf<To>, dst.Operand(), cpu_model::kTypeOf<From>, src.Operand(),
                     static_cast<cpu_model::Rounding>(letter), cpu_model::Counted(count, site),
                     site);
}

}  // namespace AscendC
