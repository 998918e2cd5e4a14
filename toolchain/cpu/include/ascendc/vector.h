// Element-wise vector calls. Each takes a count, or a mask (a length or an array of bits), a
// number of repeats and strides.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

#define CPU_MODEL_COMPUTE(Name, operation, available, ...)                                    \
  static_assert(cpu_model::available<T>, "this architecture has no " #Name " for this type"); \
  cpu_model::Compute(#Name, cpu_model::operation, cpu_model::kTypeOf<T>, __VA_ARGS__, site)

#define CPU_MODEL_UNARY(Name, ...)                                                            \
  template <typename T>                                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count,              \
            Site site = Site::Here()) {                                                       \
    CPU_MODEL_COMPUTE(Name, __VA_ARGS__, cpu_model::Of(dst), cpu_model::Of(src), {},          \
                      cpu_model::First(count, site));                                         \
  }                                                                                           \
  template <typename T, bool kSetsMask = true, typename Mask>                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeats, \
            const UnaryRepeatParams& strides, Site site = Site::Here()) {                     \
    CPU_MODEL_COMPUTE(Name, __VA_ARGS__,                                                      \
                      cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),         \
                      cpu_model::Of(src, strides.srcBlkStride, strides.srcRepStride), {},     \
                      cpu_model::Repeated<T, kSetsMask>(mask, repeats, site));                \
  }

#define CPU_MODEL_WITH_SCALAR(Name, ...)                                                          \
  template <typename T, bool kSetsMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int32_t count, \
            Site site = Site::Here()) {                                                           \
    CPU_MODEL_COMPUTE(Name, __VA_ARGS__, cpu_model::Of(dst), cpu_model::Of(src),                  \
                      cpu_model::Scalar(&scalar), cpu_model::First<kSetsMask>(count, site));      \
  }                                                                                               \
  template <typename T, bool kSetsMask = true, typename Mask>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, Mask mask,     \
            uint8_t repeats, const UnaryRepeatParams& strides, Site site = Site::Here()) {        \
    CPU_MODEL_COMPUTE(                                                                            \
        Name, __VA_ARGS__, cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),        \
        cpu_model::Of(src, strides.srcBlkStride, strides.srcRepStride),                           \
        cpu_model::Scalar(&scalar), cpu_model::Repeated<T, kSetsMask>(mask, repeats, site));      \
  }

#define CPU_MODEL_BINARY(Name, ...)                                                            \
  template <typename T>                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            int32_t count, Site site = Site::Here()) {                                         \
    CPU_MODEL_COMPUTE(Name, __VA_ARGS__, cpu_model::Of(dst), cpu_model::Of(src0),              \
                      cpu_model::Of(src1), cpu_model::First(count, site));                     \
  }                                                                                            \
  template <typename T, bool kSetsMask = true, typename Mask>                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            Mask mask, uint8_t repeats, const BinaryRepeatParams& strides,                     \
            Site site = Site::Here()) {                                                        \
    CPU_MODEL_COMPUTE(Name, __VA_ARGS__,                                                       \
                      cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),          \
                      cpu_model::Of(src0, strides.src0BlkStride, strides.src0RepStride),       \
                      cpu_model::Of(src1, strides.src1BlkStride, strides.src1RepStride),       \
                      cpu_model::Repeated<T, kSetsMask>(mask, repeats, site));                 \
  }

CPU_MODEL_BINARY(Add, Operation::kAdd, kHasAdd)
CPU_MODEL_BINARY(Sub, Operation::kSub, kHasAdd)
CPU_MODEL_BINARY(Mul, Operation::kMul, kHasMul)
CPU_MODEL_BINARY(Div, Function::kDivide, kIsHalfOrFloat)
CPU_MODEL_BINARY(Max, Operation::kMax, kHasAdd)
CPU_MODEL_BINARY(Min, Operation::kMin, kHasAdd)
CPU_MODEL_BINARY(And, Operation::kAnd, kHasAnd)
CPU_MODEL_BINARY(Or, Operation::kOr, kHasAnd)

CPU_MODEL_WITH_SCALAR(Adds, Operation::kAdd, kHasAdds)
CPU_MODEL_WITH_SCALAR(Muls, Operation::kMul, kHasMuls)
CPU_MODEL_WITH_SCALAR(Maxs, Operation::kMax, kHasMaxs)
CPU_MODEL_WITH_SCALAR(Mins, Operation::kMin, kHasMaxs)
CPU_MODEL_WITH_SCALAR(LeakyRelu, Function::kLeakyRelu, kHasLeakyRelu)
CPU_MODEL_WITH_SCALAR(ShiftLeft, Function::kShiftLeft, kHasShift)
CPU_MODEL_WITH_SCALAR(ShiftRight, Function::kShiftRight, kHasShift)

CPU_MODEL_UNARY(Abs, Function::kAbs, kHasAbs)
CPU_MODEL_UNARY(Relu, Function::kRelu, kHasRelu)
CPU_MODEL_UNARY(Not, Function::kNot, kHasAnd)
CPU_MODEL_UNARY(Exp, Function::kExp, kIsHalfOrFloat)
CPU_MODEL_UNARY(Ln, Function::kLn, kIsHalfOrFloat)
CPU_MODEL_UNARY(Sqrt, Function::kSqrt, kIsHalfOrFloat)
CPU_MODEL_UNARY(Rsqrt, Function::kRsqrt, kIsHalfOrFloat)
CPU_MODEL_UNARY(Reciprocal, Function::kReciprocal, kIsHalfOrFloat)

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& value, int32_t count, Site site = Site::Here()) {
  CPU_MODEL_COMPUTE(Duplicate, Function::kCopy, kHasDuplicate, cpu_model::Of(dst),
                    cpu_model::Scalar(&value), {}, cpu_model::First(count, site));
}

template <typename T, bool kSetsMask = true, typename Mask>
void Duplicate(const LocalTensor<T>& dst, const T& value, Mask mask, uint8_t repeats,
               uint16_t blockStride, uint8_t repeatStride, Site site = Site::Here()) {
  CPU_MODEL_COMPUTE(Duplicate, Function::kCopy, kHasDuplicate,
                    cpu_model::Of(dst, blockStride, repeatStride), cpu_model::Scalar(&value), {},
                    cpu_model::Repeated<T, kSetsMask>(mask, repeats, site));
}

template <typename T, bool kSetsMask = true, typename Mask>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, uint8_t repeats,
          const CopyRepeatParams& strides, Site site = Site::Here()) {
  cpu_model::Extent extent = cpu_model::Repeated<T, kSetsMask>(mask, repeats, site);
  extent.counterIsPerRepeat = true;
  CPU_MODEL_COMPUTE(Copy, Function::kCopy, kHasMaskedCopy,
                    cpu_model::Of(dst, strides.dstStride, strides.dstRepeatSize),
                    cpu_model::Of(src, strides.srcStride, strides.srcRepeatSize), {}, extent);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& first, uint32_t count,
                    Site site = Site::Here()) {
  CPU_MODEL_COMPUTE(CreateVecIndex, Function::kAddIndex, kHasVecIndex, cpu_model::Of(dst),
                    cpu_model::Scalar(&first), {}, cpu_model::First(count, site));
}

#undef CPU_MODEL_COMPUTE
#undef CPU_MODEL_UNARY
#undef CPU_MODEL_WITH_SCALAR
#undef CPU_MODEL_BINARY

enum class SaturationMode : uint8_t { FLOAT };

template <SaturationMode kMode>
void SetSaturationFlag(bool saturates) {
  static_assert(cpu_model::kWhenUsed<cpu_model::kHasSaturationFlag, kMode>,
                "this architecture has no SetSaturationFlag");
  cpu_model::SetSaturation(saturates);
}

}  // namespace AscendC
