// Copies to, from and within the local buffer, and the atomic mode of those that leave it.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

namespace AscendC {

// A stride is the gap between blocks. Lengths and strides are in 32-byte units, but DataCopyPad
// reads them as it does those of DataCopyExtParams.
struct DataCopyParams {
  constexpr DataCopyParams() {}
  constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t targetGap)
      : blockCount{count}, blockLen{length}, srcGap{sourceGap}, dstGap{targetGap} {}

  cpu_model::Field<uint16_t> blockCount{1};
  cpu_model::Field<uint16_t> blockLen{0};
  union {
    cpu_model::Field<uint16_t> srcGap{0};
    cpu_model::Field<uint16_t> srcStride;
  };
  union {
    cpu_model::Field<uint16_t> dstGap{0};
    cpu_model::Field<uint16_t> dstStride;
  };
};

// Here the length, and a stride in global memory, are in bytes.
struct DataCopyExtParams {
#if __CCE_AICORE__ == 310
  using Stride = int64_t;
#else
  using Stride = uint32_t;
#endif

  constexpr DataCopyExtParams() {}
  constexpr DataCopyExtParams(uint16_t count, uint32_t length, Stride sourceGap, Stride targetGap,
                              uint32_t reserved)
      : blockCount{count},
        blockLen{length},
        srcStride(sourceGap),
        dstStride(targetGap),
        rsv(reserved) {}

  cpu_model::Field<uint16_t> blockCount{1};
  cpu_model::Field<uint32_t> blockLen{0};
  Stride srcStride = 0;
  Stride dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() {}
  DataCopyPadExtParams(bool hasValue, uint8_t left, uint8_t right, T value)
      : isPad(hasValue), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue = {};
};

// The value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

// In compact mode, which only the 950 has, blocks follow each other without a gap in the local
// buffer.
enum class PaddingMode : uint8_t { Normal, Compact };

}  // namespace AscendC

namespace cpu_model {

template <typename T, typename Shape>
constexpr CopyKind kPlainCopy = {
    kArchitecture, sizeof(T),
    __is_base_of(AscendC::DataCopyParams, Shape) ? CopyKind::kNarrow : CopyKind::kInBytes};

template <typename T, AscendC::PaddingMode kMode, CopyKind::Fields kFields>
constexpr CopyKind kPaddedCopy = {kArchitecture, sizeof(T), kFields, true,
                                  kMode == AscendC::PaddingMode::Compact};

template <typename T, typename Shape>
CPU_MODEL_INLINE CopyShape PlainShape(const Shape& shape, Site site) {
  CPU_MODEL_BEGIN(DataCopy, T);
  static_assert(sizeof(T) <= 8, "DataCopy takes elements of at most 8 bytes");
  if constexpr (__is_base_of(AscendC::DataCopyParams, Shape)) {
    return {shape.blockCount.wide, shape.blockLen.wide, shape.srcStride.wide, shape.dstStride.wide};
  } else {
    return {1, int64_t(BytesOf<T>(static_cast<uint32_t>(shape))), 0, 0};
  }
}

template <typename T, AscendC::PaddingMode kMode, typename Shape>
CPU_MODEL_INLINE CopyShape PaddedShape(const Shape& shape, Site site) {
  CPU_MODEL_BEGIN(DataCopyPad, T);
  static_assert(kSinceC310 || kMode != AscendC::PaddingMode::Compact,
                "this architecture has no compact DataCopyPad");
  if constexpr (__is_same(Shape, AscendC::DataCopyParams)) {
    return {shape.blockCount.wide, shape.blockLen.wide, shape.srcStride.wide, shape.dstStride.wide};
  } else {
    return {shape.blockCount.wide, shape.blockLen.wide, shape.srcStride, shape.dstStride};
  }
}

template <typename Value>
CPU_MODEL_INLINE Padding PaddingOf(const AscendC::DataCopyPadExtParams<Value>& params) {
  return {params.leftPadding, params.rightPadding, params.isPad ? &params.paddingValue : nullptr};
}

}  // namespace cpu_model

namespace AscendC {

// `Shape` is an element count or DataCopyParams.
template <typename T, typename Shape = DataCopyParams>
CPU_MODEL_INLINE void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, Shape shape,
                               Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), src.Operand(), cpu_model::kPlainCopy<T, Shape>,
                  cpu_model::PlainShape<T>(shape, site), {}, site);
}

template <typename T, typename Shape = DataCopyParams>
CPU_MODEL_INLINE void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, Shape shape,
                               Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(), cpu_model::kPlainCopy<T, Shape>,
                   cpu_model::PlainShape<T>(shape, site), site);
}

template <typename T, typename Shape = DataCopyParams>
CPU_MODEL_INLINE void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Shape shape,
                               Site site = Site::Here()) {
  cpu_model::Move(dst.Operand(), src.Operand(), cpu_model::kPlainCopy<T, Shape>,
                  cpu_model::PlainShape<T>(shape, site), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
CPU_MODEL_INLINE void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                                  const DataCopyExtParams& shape,
                                  const DataCopyPadExtParams<T>& padding,
                                  Site site = Site::Here()) {
  cpu_model::Load(
      dst.Operand(), src.Operand(), cpu_model::kPaddedCopy<T, kMode, cpu_model::CopyKind::kWide>,
      cpu_model::PaddedShape<T, kMode>(shape, site), cpu_model::PaddingOf(padding), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
CPU_MODEL_INLINE void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                                  const DataCopyParams& shape, const DataCopyPadParams& padding,
                                  Site site = Site::Here()) {
  cpu_model::Load(
      dst.Operand(), src.Operand(), cpu_model::kPaddedCopy<T, kMode, cpu_model::CopyKind::kNarrow>,
      cpu_model::PaddedShape<T, kMode>(shape, site), cpu_model::PaddingOf(padding), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
CPU_MODEL_INLINE void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                                  const DataCopyExtParams& shape, Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(),
                   cpu_model::kPaddedCopy<T, kMode, cpu_model::CopyKind::kWide>,
                   cpu_model::PaddedShape<T, kMode>(shape, site), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
CPU_MODEL_INLINE void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                                  const DataCopyParams& shape, Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(),
                   cpu_model::kPaddedCopy<T, kMode, cpu_model::CopyKind::kNarrow>,
                   cpu_model::PaddedShape<T, kMode>(shape, site), site);
}

// For the later loads whose `isPad` is false.
template <typename T>
void SetPadValue(T value, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(SetPadValue, T);
  cpu_model::SetPadding(&value, sizeof(T));
}

template <typename T>
void SetAtomicAdd(Site site = Site::Here()) {
  CPU_MODEL_BEGIN(SetAtomicAdd, T);
  cpu_model::SetAtomic(cpu_model::Operation::kAdd, cpu_model::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicMax(Site site = Site::Here()) {
  CPU_MODEL_BEGIN(SetAtomicMax, T);
  cpu_model::SetAtomic(cpu_model::Operation::kMax, cpu_model::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicMin(Site site = Site::Here()) {
  CPU_MODEL_BEGIN(SetAtomicMin, T);
  cpu_model::SetAtomic(cpu_model::Operation::kMin, cpu_model::kTypeOf<T>, site);
}

inline void SetAtomicNone() { cpu_model::ClearAtomic(); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

}  // namespace AscendC
