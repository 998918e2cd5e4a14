// Comparing into bits, and selecting by them.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

// In the order of cpu_model::Relation.
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

template <typename T, typename Bits>
void Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, uint32_t count, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Compare, T);
  cpu_model::Compare(call, cpu_model::Relation(mode), cpu_model::Of(dst), cpu_model::Of(src0),
                     cpu_model::Of(src1), {count});
}

template <typename T, typename Bits, bool kSetsMask = true>
void Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, cpu_model::Mask mask, int64_t repeats, const BinaryRepeatParams& strides,
             Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Compare, T);
  cpu_model::Compare(call, cpu_model::Relation(mode), cpu_model::Of(dst),
                     cpu_model::Of(src0, strides.src0BlkStride, strides.src0RepStride),
                     cpu_model::Of(src1, strides.src1BlkStride, strides.src1RepStride),
                     mask.Repeated(repeats, kSetsMask));
}

// Into the comparison register.
template <typename T, bool kSetsMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             cpu_model::Mask mask, const BinaryRepeatParams& strides, Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(GetCmpMask, T);
  CPU_MODEL_BEGIN(Compare, T);
  cpu_model::Compare(call, cpu_model::Relation(mode), {},
                     cpu_model::Of(src0, strides.src0BlkStride),
                     cpu_model::Of(src1, strides.src1BlkStride), mask.Repeated(1, kSetsMask));
}

#define CPU_MODEL_COMPARE_WITH_SCALAR(Name)                                                     \
  template <typename T, typename Bits>                                                          \
  void Name(const LocalTensor<Bits>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode,    \
            uint32_t count, Site site = Site::Here()) {                                         \
    CPU_MODEL_BEGIN(Name, T);                                                                   \
    cpu_model::Compare(call, cpu_model::Relation(mode), cpu_model::Of(dst), cpu_model::Of(src), \
                       cpu_model::Scalar(scalar), {count});                                     \
  }                                                                                             \
  template <typename T, typename Bits, bool kSetsMask = true>                                   \
  void Name(const LocalTensor<Bits>& dst, const LocalTensor<T>& src, T scalar, CMPMODE mode,    \
            cpu_model::Mask mask, int64_t repeats, const UnaryRepeatParams& strides,            \
            Site site = Site::Here()) {                                                         \
    CPU_MODEL_BEGIN(Name, T);                                                                   \
    cpu_model::Compare(call, cpu_model::Relation(mode), cpu_model::Of(dst),                     \
                       cpu_model::Of(src, strides.srcBlkStride, strides.srcRepStride),          \
                       cpu_model::Scalar(scalar), mask.Repeated(repeats, kSetsMask));           \
  }

CPU_MODEL_COMPARE_WITH_SCALAR(Compares)
CPU_MODEL_COMPARE_WITH_SCALAR(CompareScalar)

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(GetCmpMask, T);
  StoreComparisonRegister(call, dst.Operand());
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(SetCmpMask, T);
  LoadComparisonRegister(call, src.Operand());
}

// The second source is a `Second`, which `as` turns into an operand, with or without `strided`.
#define CPU_MODEL_SELECT(Second, as, strided)                                                     \
  template <typename T, typename Bits>                                                            \
  void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits,                           \
              const LocalTensor<T>& src0, const Second& src1, SELMODE mode, uint32_t count,       \
              Site site = Site::Here()) {                                                         \
    static_assert(Bits(-1) > 0, "the mask of a Select must have an unsigned type");               \
    CPU_MODEL_BEGIN(Select, T);                                                                   \
    cpu_model::Select(call, uint8_t(mode), cpu_model::Of(dst), cpu_model::Of(bits),               \
                      cpu_model::Of(src0), cpu_model::as(src1), {count});                         \
  }                                                                                               \
  template <typename T, typename Bits, bool kSetsMask = true>                                     \
  void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits,                           \
              const LocalTensor<T>& src0, const Second& src1, SELMODE mode, cpu_model::Mask mask, \
              int64_t repeats, const BinaryRepeatParams& strides, Site site = Site::Here()) {     \
    CPU_MODEL_BEGIN(Select, T);                                                                   \
    cpu_model::Select(                                                                            \
        call, uint8_t(mode), cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),      \
        cpu_model::Of(bits), cpu_model::Of(src0, strides.src0BlkStride, strides.src0RepStride),   \
        cpu_model::as strided, mask.Repeated(repeats, kSetsMask));                                \
  }

CPU_MODEL_SELECT(LocalTensor<T>, Of, (src1, strides.src1BlkStride, strides.src1RepStride))
CPU_MODEL_SELECT(T, Scalar, (src1))

// The bits are in the comparison register.
template <typename T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            int64_t repeats, const BinaryRepeatParams& strides, Site site = Site::Here()) {
  static_assert(kMode == SELMODE::VSEL_CMPMASK_SPR,
                "an address in the comparison register is not modelled");
  CPU_MODEL_BEGIN(Select, T);
  cpu_model::Select(call, uint8_t(kMode),
                    cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride), {},
                    cpu_model::Of(src0, strides.src0BlkStride, strides.src0RepStride),
                    cpu_model::Of(src1, strides.src1BlkStride, strides.src1RepStride),
                    {repeats, cpu_model::Extent::kMaskRegister});
}

// The scalar is in the comparison register.
template <typename T, typename Bits>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits, const LocalTensor<T>& src,
            int64_t repeats, const BinaryRepeatParams& strides, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Select, T);
  cpu_model::Select(call, uint8_t(SELMODE::VSEL_TENSOR_SCALAR_MODE),
                    cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride),
                    cpu_model::Of(bits),
                    cpu_model::Of(src, strides.src0BlkStride, strides.src0RepStride), {},
                    {repeats, cpu_model::Extent::kMaskRegister});
}

#if __CCE_AICORE__ == 310

// One of the two tensors stands for its first element.
template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool = true,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename T, typename Bits>
void Compares(const LocalTensor<Bits>& dst, cpu_model::Either<T> a, const LocalTensor<T>& src1,
              CMPMODE mode, uint32_t count, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Compares, T);
  cpu_model::Either<T> b = src1;
  cpu_model::Compare(call, cpu_model::Relation(mode), cpu_model::Of(dst),
                     a.Beside(b, kConfig.scalarTensorIndex == 0),
                     b.Beside(a, kConfig.scalarTensorIndex == 1), {count});
}

template <typename = BinaryDefaultType, typename Bits,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, typename T>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits, cpu_model::Either<T> a,
            cpu_model::Either<T> b, SELMODE mode, uint32_t count, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Select, T);
  cpu_model::Select(call, uint8_t(mode), cpu_model::Of(dst), cpu_model::Of(bits),
                    a.Beside(b, kConfig.scalarTensorIndex == 0),
                    b.Beside(a, kConfig.scalarTensorIndex == 1), {count});
}

#endif

}  // namespace AscendC
