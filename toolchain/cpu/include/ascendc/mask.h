// Comparing into a mask of bits, and selecting by one.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

// In the order of cpu_model::Relation.
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace cpu_model {

template <typename T>
CPU_MODEL_INLINE void CompareAs(Local target, Local a, Operand b, AscendC::CMPMODE mode,
                                uint32_t count, Site site) {
  static_assert(kHasEqual<T>, "this architecture has no Compare for this type");
  CPU_MODEL_REQUIRE(kHasCompare<T> || mode == AscendC::CMPMODE::EQ, NoSuchRelation,
                    "this architecture compares this type only with EQ");
  Compare(static_cast<Relation>(mode), kTypeOf<T>, target, a, b, Counted(count, site), site);
}

template <typename T, typename Bits>
CPU_MODEL_INLINE void SelectAs(Local target, Local mask, Local a, Operand b, AscendC::SELMODE mode,
                               uint32_t count, Site site) {
  static_assert(kHasSelect<T>, "this architecture has no Select for this type");
  static_assert(kIsUnsigned<Bits>, "the mask of a Select must have an unsigned type");
  const bool reusesMask = mode == AscendC::SELMODE::VSEL_CMPMASK_SPR;
  CPU_MODEL_REQUIRE(kSinceM200 || reusesMask, NoSuchSelection,
                    "this architecture has only the first mode of Select");
  if ((b.scalar != nullptr) != (mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE)) {
    Refuse("unsupported", "VSEL_TENSOR_SCALAR_MODE takes a scalar, and no other mode does", site);
  }
  const Selection selection{reusesMask, reusesMask || kSinceC310 ? 0u : 8 * 1024};
  Select(selection, kTypeOf<T>, target, mask, a, b, Counted(count, site), site);
}

}  // namespace cpu_model

namespace AscendC {

template <typename T, typename Bits>
CPU_MODEL_INLINE void Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& src0,
                              const LocalTensor<T>& src1, CMPMODE mode, uint32_t count,
                              Site site = Site::Here()) {
  cpu_model::CompareAs<T>(dst.Operand(), src0.Operand(), cpu_model::Of(src1), mode, count, site);
}

template <typename T, typename Bits>
CPU_MODEL_INLINE void Compares(const LocalTensor<Bits>& dst, const LocalTensor<T>& src, T scalar,
                               CMPMODE mode, uint32_t count, Site site = Site::Here()) {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceM200, sizeof(T)>,
                "this architecture has no Compares");
  cpu_model::CompareAs<T>(dst.Operand(), src.Operand(), cpu_model::Scalar(&scalar), mode, count,
                          site);
}

// The older name.
template <typename T, typename Bits>
CPU_MODEL_INLINE void CompareScalar(const LocalTensor<Bits>& dst, const LocalTensor<T>& src,
                                    T scalar, CMPMODE mode, uint32_t count,
                                    Site site = Site::Here()) {
  Compares(dst, src, scalar, mode, count, site);
}

// Declared, so that a kernel may name it in a branch that `if constexpr` discards.
template <typename T>
void GetCmpMask(const LocalTensor<T>&) {
  static_assert(cpu_model::kWhenUsed<false, sizeof(T)>, "the CPU model has no comparison register");
}

template <typename T, typename Bits>
CPU_MODEL_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& mask,
                             const LocalTensor<T>& src0, const LocalTensor<T>& src1, SELMODE mode,
                             uint32_t count, Site site = Site::Here()) {
  cpu_model::SelectAs<T, Bits>(dst.Operand(), mask.Operand(), src0.Operand(), cpu_model::Of(src1),
                               mode, count, site);
}

template <typename T, typename Bits>
CPU_MODEL_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& mask,
                             const LocalTensor<T>& src0, T scalar, SELMODE mode, uint32_t count,
                             Site site = Site::Here()) {
  cpu_model::SelectAs<T, Bits>(dst.Operand(), mask.Operand(), src0.Operand(),
                               cpu_model::Scalar(&scalar), mode, count, site);
}

}  // namespace AscendC
