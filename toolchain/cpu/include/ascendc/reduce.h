// Reductions of a tensor's first elements to one.
#pragma once

#include "ascendc/repeats.h"

namespace cpu_model {

// The work tensor takes a value and an index for each repeat. Finding the index needs more.
template <typename T>
void ReduceToExtreme(const char* name, Operation operation, Local target, Local source, Local work,
                     uint32_t count, bool withIndex, Site site) {
  static_assert(kHasReduceMax<T>, "this architecture has no ReduceMax or ReduceMin for this type");
  const Reduction reduction{operation, withIndex, kSinceC310 ? 0u : 2u};
  Reduce(name, reduction, kTypeOf<T>, target, source, work, Counted(count, site), site);
}

}  // namespace cpu_model

namespace AscendC {

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               int32_t count, Site site = Site::Here()) {
  static_assert(cpu_model::kHasReduceSum<T>, "this architecture has no ReduceSum for this type");
  constexpr bool kUsesWork = !cpu_model::kSinceC220 || cpu_model::kSinceC310;
  cpu_model::Reduce("ReduceSum", {cpu_model::Operation::kAdd, false, kUsesWork ? 1u : 0u},
                    cpu_model::kTypeOf<T>, dst.Operand(), src.Operand(), work.Operand(),
                    cpu_model::Counted(count, site), site);
}

template <typename T>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               int32_t count, bool withIndex = false, Site site = Site::Here()) {
  cpu_model::ReduceToExtreme<T>("ReduceMax", cpu_model::Operation::kMax, dst.Operand(),
                                src.Operand(), work.Operand(), count, withIndex, site);
}

template <typename T>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               int32_t count, bool withIndex = false, Site site = Site::Here()) {
  cpu_model::ReduceToExtreme<T>("ReduceMin", cpu_model::Operation::kMin, dst.Operand(),
                                src.Operand(), work.Operand(), count, withIndex, site);
}

}  // namespace AscendC
