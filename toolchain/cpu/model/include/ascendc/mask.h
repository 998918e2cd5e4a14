// Comparing into a mask of bits, and selecting by one.
#pragma once

#include "ascendc/vector.h"

namespace AscendC {

// In the order of cpu_model::Relation.
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace cpu_model {

template <typename T>
void CompareAs(Local target, Local a, Operand b, AscendC::CMPMODE mode, uint32_t count, Site site) {
  static_assert(kHasEqual<T>, "this architecture has no Compare for this type");
  if (!kHasCompare<T> && mode != AscendC::CMPMODE::EQ) {
    Refuse("unsupported", "this architecture compares this type only with EQ", site);
  }
  Compare(static_cast<Relation>(mode), kTypeOf<T>, target, a, b, Counted(count, site), site);
}

template <typename T>
void SelectAs(Local target, Local mask, Local a, Operand b, AscendC::SELMODE mode, uint32_t count,
              Site site) {
  static_assert(kHasSelect<T>, "this architecture has no Select for this type");
  const bool reusesMask = mode == AscendC::SELMODE::VSEL_CMPMASK_SPR;
  if (!kSinceM200 && !reusesMask) {
    Refuse("unsupported", "this architecture has only the first mode of Select", site);
  }
  const Selection selection{reusesMask, reusesMask || kSinceC310 ? 0u : 8 * 1024};
  Select(selection, kTypeOf<T>, target, mask, a, b, Counted(count, site), site);
}

}  // namespace cpu_model

namespace AscendC {

template <typename T, typename Bits>
void Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, uint32_t count, Site site = Site::Here()) {
  cpu_model::CompareAs<T>(dst.Operand(), src0.Operand(), {src1.Operand(), nullptr}, mode, count,
                          site);
}

template <typename T, typename Bits>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& mask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count, Site site = Site::Here()) {
  cpu_model::SelectAs<T>(dst.Operand(), mask.Operand(), src0.Operand(), {src1.Operand(), nullptr},
                         mode, count, site);
}

template <typename T, typename Bits>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& mask, const LocalTensor<T>& src0,
            T scalar, SELMODE mode, uint32_t count, Site site = Site::Here()) {
  cpu_model::SelectAs<T>(dst.Operand(), mask.Operand(), src0.Operand(), {{}, &scalar}, mode, count,
                         site);
}

}  // namespace AscendC
