// Vector arithmetic, in the forms that take an element count.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

namespace cpu_model {

inline uint32_t Counted(uint32_t count, Site site) {
  if (count == 0 && !kHasEmptyVectorCall) {
    Refuse("unsupported", "this architecture does not define a vector call of no elements", site);
  }
  return count;
}

}  // namespace cpu_model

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

#define CPU_MODEL_WITH_TENSOR(Name, operation, available)                                       \
  template <typename T>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,  \
            int32_t count, Site site = Site::Here()) {                                          \
    static_assert(cpu_model::available<T>, "this architecture has no " #Name " for this type"); \
    cpu_model::Combine(#Name, cpu_model::Operation::operation, cpu_model::kTypeOf<T>,           \
                       dst.Operand(), src0.Operand(), {src1.Operand(), nullptr},                \
                       cpu_model::Counted(count, site), site);                                  \
  }

#define CPU_MODEL_WITH_SCALAR(Name, operation, available)                                         \
  template <typename T>                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int32_t count, \
            Site site = Site::Here()) {                                                           \
    static_assert(cpu_model::available<T>, "this architecture has no " #Name " for this type");   \
    cpu_model::Combine(#Name, cpu_model::Operation::operation, cpu_model::kTypeOf<T>,             \
                       dst.Operand(), src.Operand(), {{}, &scalar},                               \
                       cpu_model::Counted(count, site), site);                                    \
  }

CPU_MODEL_WITH_TENSOR(Add, kAdd, kHasAdd)
CPU_MODEL_WITH_TENSOR(Sub, kSub, kHasAdd)
CPU_MODEL_WITH_TENSOR(Mul, kMul, kHasMul)
CPU_MODEL_WITH_TENSOR(Max, kMax, kHasAdd)
CPU_MODEL_WITH_TENSOR(Min, kMin, kHasAdd)
CPU_MODEL_WITH_TENSOR(And, kAnd, kHasAnd)
CPU_MODEL_WITH_TENSOR(Or, kOr, kHasAnd)
CPU_MODEL_WITH_SCALAR(Adds, kAdd, kHasAdds)
CPU_MODEL_WITH_SCALAR(Muls, kMul, kHasMuls)

#undef CPU_MODEL_WITH_TENSOR
#undef CPU_MODEL_WITH_SCALAR

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& value, int32_t count, Site site = Site::Here()) {
  static_assert(cpu_model::kHasDuplicate<T>, "this architecture has no Duplicate for this type");
  cpu_model::Fill(cpu_model::kTypeOf<T>, dst.Operand(), &value, cpu_model::Counted(count, site),
                  site);
}

template <typename To, typename From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, uint32_t count,
          Site site = Site::Here()) {
  constexpr const char* kModes = cpu_model::CastModes<To, From>();
  static_assert(kModes[0] != '\0', "this architecture has no Cast between these types");
  if (!__builtin_strchr(kModes, static_cast<char>(mode))) {
    cpu_model::Refuse("unsupported", "this architecture has no such rounding mode for this Cast",
                      site);
  }
  cpu_model::Convert(cpu_model::kTypeOf<To>, dst.Operand(), cpu_model::kTypeOf<From>, src.Operand(),
                     static_cast<cpu_model::Rounding>(mode), cpu_model::Counted(count, site), site);
}

}  // namespace AscendC
