// Element-wise vector calls. Each takes a count, or a mask, a number of repeats and strides.
//
// A new one needs a line here, a row in availability_table.h and a case in numbers/functions.cpp.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
      : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}

  uint16_t dstStride = 0, srcStride = 0;
  uint16_t dstRepeatSize = 8, srcRepeatSize = 8;
};

}  // namespace AscendC

// The shapes that most calls share. A call's own templates then hold little to parse.
namespace cpu_model {

template <typename T>
Extent Masked(const Mask& mask, int64_t repeats, bool setsMask) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "only 16-bit and 32-bit types take a mask");
  return mask.Repeated(repeats, setsMask);
}

template <typename To, typename From>
void Compute(const Call& call, Function function, const AscendC::LocalTensor<To>& dst,
             const AscendC::LocalTensor<From>& src, const Operand& scalar, const Mask& mask,
             int64_t repeats, const AscendC::UnaryRepeatParams& strides, bool setsMask) {
  Compute(call, function, Of(dst, strides.dstBlkStride, strides.dstRepStride),
          Of(src, strides.srcBlkStride, strides.srcRepStride), scalar,
          Masked<From>(mask, repeats, setsMask));
}

template <typename To, typename From>
void Compute(const Call& call, Function function, const AscendC::LocalTensor<To>& dst,
             const AscendC::LocalTensor<From>& src0, const AscendC::LocalTensor<From>& src1,
             const Mask& mask, int64_t repeats, const AscendC::BinaryRepeatParams& strides,
             bool setsMask) {
  Compute(call, function, Of(dst, strides.dstBlkStride, strides.dstRepStride),
          Of(src0, strides.src0BlkStride, strides.src0RepStride),
          Of(src1, strides.src1BlkStride, strides.src1RepStride),
          Masked<From>(mask, repeats, setsMask));
}

}  // namespace cpu_model

namespace AscendC {

#define CPU_MODEL_UNARY(Name, function)                                                            \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count,                   \
            Site site = Site::Here()) {                                                            \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    Compute(call, cpu_model::Function::function, cpu_model::Of(dst), cpu_model::Of(src), {},       \
            {count});                                                                              \
  }                                                                                                \
  template <typename T, bool kSetsMask = true>                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cpu_model::Mask mask,            \
            int64_t repeats, const UnaryRepeatParams& strides, Site site = Site::Here()) {         \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    Compute(call, cpu_model::Function::function, dst, src, {}, mask, repeats, strides, kSetsMask); \
  }

#define CPU_MODEL_WITH_SCALAR(Name, function)                                                     \
  template <typename T, bool kSetsMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int32_t count, \
            Site site = Site::Here()) {                                                           \
    CPU_MODEL_BEGIN(Name, T);                                                                     \
    Compute(call, cpu_model::Function::function, cpu_model::Of(dst), cpu_model::Of(src),          \
            cpu_model::Scalar(scalar), cpu_model::First(count, kSetsMask));                       \
  }                                                                                               \
  template <typename T, bool kSetsMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,                \
            cpu_model::Mask mask, int64_t repeats, const UnaryRepeatParams& strides,              \
            Site site = Site::Here()) {                                                           \
    CPU_MODEL_BEGIN(Name, T);                                                                     \
    Compute(call, cpu_model::Function::function, dst, src, cpu_model::Scalar(scalar), mask,       \
            repeats, strides, kSetsMask);                                                         \
  }

// The template parameters come last: T, and U if that is `From`. `begin` checks them.
#define CPU_MODEL_TWO_TENSORS(Name, function, From, begin, ...)                           \
  template <__VA_ARGS__>                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<From>& src0,                     \
            const LocalTensor<From>& src1, int32_t count, Site site = Site::Here()) {     \
    begin(Name);                                                                          \
    Compute(call, cpu_model::Function::function, cpu_model::Of(dst), cpu_model::Of(src0), \
            cpu_model::Of(src1), {count});                                                \
  }                                                                                       \
  template <__VA_ARGS__, bool kSetsMask = true>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<From>& src0,                     \
            const LocalTensor<From>& src1, cpu_model::Mask mask, int64_t repeats,         \
            const BinaryRepeatParams& strides, Site site = Site::Here()) {                \
    begin(Name);                                                                          \
    Compute(call, cpu_model::Function::function, dst, src0, src1, mask, repeats, strides, \
            kSetsMask);                                                                   \
  }
#define CPU_MODEL_BEGIN_T(Name) CPU_MODEL_BEGIN(Name, T)
#define CPU_MODEL_BEGIN_U_TO_T(Name) CPU_MODEL_BEGIN_PAIR(Name, U, T)
#define CPU_MODEL_BINARY(Name, function) \
  CPU_MODEL_TWO_TENSORS(Name, function, T, CPU_MODEL_BEGIN_T, typename T)
#define CPU_MODEL_CONVERTING(Name, function) \
  CPU_MODEL_TWO_TENSORS(Name, function, U, CPU_MODEL_BEGIN_U_TO_T, typename T, typename U)

CPU_MODEL_UNARY(Abs, kAbs)
CPU_MODEL_UNARY(Neg, kNegate)
CPU_MODEL_UNARY(Relu, kRelu)
CPU_MODEL_UNARY(Not, kNot)
CPU_MODEL_UNARY(Exp, kExp)
CPU_MODEL_UNARY(Ln, kLn)
CPU_MODEL_UNARY(Sqrt, kSqrt)
CPU_MODEL_UNARY(Rsqrt, kRsqrt)
CPU_MODEL_UNARY(Reciprocal, kReciprocal)

CPU_MODEL_WITH_SCALAR(Adds, kAdd)
CPU_MODEL_WITH_SCALAR(Subs, kSub)
CPU_MODEL_WITH_SCALAR(Muls, kMul)
CPU_MODEL_WITH_SCALAR(Divs, kDivide)
CPU_MODEL_WITH_SCALAR(Maxs, kMax)
CPU_MODEL_WITH_SCALAR(Mins, kMin)
CPU_MODEL_WITH_SCALAR(Ands, kAnd)
CPU_MODEL_WITH_SCALAR(Ors, kOr)
CPU_MODEL_WITH_SCALAR(LeakyRelu, kLeakyRelu)
CPU_MODEL_WITH_SCALAR(ShiftLeft, kShiftLeft)
CPU_MODEL_WITH_SCALAR(ShiftRight, kShiftRight)

CPU_MODEL_BINARY(Add, kAdd)
CPU_MODEL_BINARY(Sub, kSub)
CPU_MODEL_BINARY(Mul, kMul)
CPU_MODEL_BINARY(Div, kDivide)
CPU_MODEL_BINARY(Max, kMax)
CPU_MODEL_BINARY(Min, kMin)
CPU_MODEL_BINARY(And, kAnd)
CPU_MODEL_BINARY(Or, kOr)
CPU_MODEL_BINARY(Prelu, kLeakyRelu)
CPU_MODEL_BINARY(AddRelu, kAddRelu)
CPU_MODEL_BINARY(SubRelu, kSubRelu)
CPU_MODEL_BINARY(AbsSub, kAbsSub)
CPU_MODEL_BINARY(FusedMulAdd, kMulTargetAdd)
CPU_MODEL_BINARY(MulAddRelu, kMulTargetAddRelu)
CPU_MODEL_BINARY(FusedMulAddRelu, kMulTargetAddRelu)

CPU_MODEL_CONVERTING(MulAddDst, kMulAddTarget)
CPU_MODEL_CONVERTING(MulCast, kMul)
CPU_MODEL_CONVERTING(AddReluCast, kAddRelu)
CPU_MODEL_CONVERTING(SubReluCast, kSubRelu)
CPU_MODEL_CONVERTING(AddDeqRelu, kAddRelu)
CPU_MODEL_CONVERTING(ExpSub, kExpSub)

template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar, int32_t count,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN_PAIR(Axpy, U, T);
  Compute(call, cpu_model::Function::kMulAddTarget, cpu_model::Of(dst), cpu_model::Of(src),
          cpu_model::Scalar(scalar), {count});
}

template <typename T, typename U, bool kSetsMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar,
          cpu_model::Mask mask, int64_t repeats, const UnaryRepeatParams& strides,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN_PAIR(Axpy, U, T);
  Compute(call, cpu_model::Function::kMulAddTarget, dst, src, cpu_model::Scalar(scalar), mask,
          repeats, strides, kSetsMask);
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& value, int32_t count, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Duplicate, T);
  Compute(call, cpu_model::Function::kCopy, cpu_model::Of(dst), cpu_model::Scalar(value), {},
          {count});
}

template <typename T, bool kSetsMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& value, cpu_model::Mask mask, int64_t repeats,
               uint16_t blockStride, uint8_t repeatStride, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Duplicate, T);
  Compute(call, cpu_model::Function::kCopy, cpu_model::Of(dst, blockStride, repeatStride),
          cpu_model::Scalar(value), {}, cpu_model::Masked<T>(mask, repeats, kSetsMask));
}

template <typename T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, cpu_model::Mask mask,
          int64_t repeats, const CopyRepeatParams& strides, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Copy, T);
  CopyRepeats(call, cpu_model::Of(dst, strides.dstStride, strides.dstRepeatSize),
              cpu_model::Of(src, strides.srcStride, strides.srcRepeatSize),
              cpu_model::Masked<T>(mask, repeats, kSetsMask));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& first, uint32_t count,
                    Site site = Site::Here()) {
  CPU_MODEL_BEGIN(CreateVecIndex, T);
  Compute(call, cpu_model::Function::kRamp, cpu_model::Of(dst), cpu_model::Scalar(first),
          cpu_model::Scalar(T(1)), {count});
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& first, cpu_model::Mask mask,
                    int64_t repeats, uint16_t blockStride, uint8_t repeatStride,
                    Site site = Site::Here()) {
  CPU_MODEL_BEGIN(CreateVecIndex, T);
  Compute(call, cpu_model::Function::kRamp, cpu_model::Of(dst, blockStride, repeatStride),
          cpu_model::Scalar(first), cpu_model::Scalar(T(1)),
          cpu_model::Masked<T>(mask, repeats, true));
}

#if __CCE_AICORE__ == 310

#define CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Name, function)                           \
  template <typename = BinaryDefaultType, bool = true,                                 \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename T>           \
  void Name(const LocalTensor<T>& dst, cpu_model::Either<T> a, cpu_model::Either<T> b, \
            int32_t count, Site site = Site::Here()) {                                 \
    CPU_MODEL_BEGIN(Name, T);                                                          \
    Compute(call, cpu_model::Function::function, cpu_model::Of(dst),                   \
            a.Beside(b, kConfig.scalarTensorIndex == 0),                               \
            b.Beside(a, kConfig.scalarTensorIndex == 1), {count});                     \
  }

#define CPU_MODEL_SHIFT_BY_TENSOR(Name, function)                                                 \
  template <typename T, typename U>                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& by,       \
            int32_t count, Site site = Site::Here()) {                                            \
    static_assert(sizeof(U) == sizeof(T) && U(-1) < 0, "distances are signed, and as wide as T"); \
    CPU_MODEL_BEGIN(Name, T);                                                                     \
    Compute(call, cpu_model::Function::function, cpu_model::Of(dst), cpu_model::Of(src),          \
            cpu_model::Of(by.template ReinterpretCast<T>()), {count});                            \
  }

CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Adds, kAdd)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Subs, kSub)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Muls, kMul)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Divs, kDivide)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Maxs, kMax)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Mins, kMin)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Ands, kAnd)
CPU_MODEL_WITH_SCALAR_ON_EITHER_SIDE(Ors, kOr)
CPU_MODEL_SHIFT_BY_TENSOR(ShiftLeft, kShiftLeft)
CPU_MODEL_SHIFT_BY_TENSOR(ShiftRight, kShiftRight)

template <typename T, bool = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Copy, T);
  Compute(call, cpu_model::Function::kCopy, cpu_model::Of(dst), cpu_model::Of(src), {}, {count});
}

#endif

}  // namespace AscendC
