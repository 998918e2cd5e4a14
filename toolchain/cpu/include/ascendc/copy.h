// Copies to, from and within the local buffer, and the atomic mode of those that leave it.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

namespace AscendC {

// A stride is the gap between blocks. Lengths and strides are in 32-byte units, but DataCopyPad
// reads them as it does those of DataCopyExtParams.
struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t targetGap)
      : blockCount(count), blockLen(length), srcGap(sourceGap), dstGap(targetGap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

// Here the length, and a stride in global memory, are in bytes.
struct DataCopyExtParams {
#if __CCE_AICORE__ == 310
  using Stride = int64_t;
#else
  using Stride = uint32_t;
#endif

  DataCopyExtParams() {}
  DataCopyExtParams(uint16_t count, uint32_t length, Stride sourceGap, Stride targetGap,
                    uint32_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(sourceGap),
        dstStride(targetGap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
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

}  // namespace AscendC

namespace cpu_model {

inline Runs Checked(Runs runs, Site site) {
  if (runs.count > 4095 || (runs.padded && runs.bytes > 2097151)) {
    Refuse("unsupported", "the copy has more blocks or bytes than an instruction takes", site);
  }
  if (!kHasEmptyCopy && (runs.count == 0 || runs.bytes == 0)) {
    Refuse("unsupported", "this architecture does not define an empty copy", site);
  }
  return runs;
}

template <typename T>
Runs RunsOf(uint32_t count, Site site) {
  static_assert(kHasCopy<T>, "this architecture has no DataCopy for this type");
  return Checked({1, count * sizeof(T), 0, 0, false}, site);
}

template <typename T>
Runs RunsOf(const AscendC::DataCopyParams& shape, Site site) {
  static_assert(kHasCopy<T>, "this architecture has no DataCopy for this type");
  return Checked({shape.blockCount, shape.blockLen * 32ul, shape.srcStride * 32ul,
                  shape.dstStride * 32ul, false},
                 site);
}

template <typename T, typename Shape>
Runs PaddedRunsOf(const Shape& shape, uint64_t sourceUnit, uint64_t targetUnit, Site site) {
  static_assert(kHasPaddedCopy<T>, "this architecture has no DataCopyPad");
  if (shape.blockLen % sizeof(T) != 0) {
    Refuse("misaligned", "blockLen must be a multiple of the element's size", site);
  }
  return Checked({shape.blockCount, shape.blockLen, shape.srcStride * sourceUnit,
                  shape.dstStride * targetUnit, true},
                 site);
}

template <typename T, typename Value>
Padding PaddingOf(const AscendC::DataCopyPadExtParams<Value>& params, Site site) {
  constexpr uint32_t kSize = sizeof(T);
  const uint32_t left = params.leftPadding * kSize, right = params.rightPadding * kSize;
  if (left > 32 || right > 32) Refuse("unsupported", "each padding is at most 32 bytes", site);
  if constexpr (kSize == 8) {
    if (params.isPad && params.paddingValue != 0) {
      Refuse("unsupported", "a 64-bit type can be padded only with 0", site);
    }
  }
  // Before the 950, the value fills up the last unit only if some padding is asked for.
  const bool isDefined = kSinceC310 || left + right > 0;
  return {left, right, params.isPad ? &params.paddingValue : nullptr, isDefined ? kSize : 0};
}

template <typename T>
uint64_t Aligned(const AscendC::GlobalTensor<T>& tensor, Site site) {
  if (tensor.Operand() % sizeof(T) != 0) {
    Refuse("misaligned", "a global operand of DataCopy must be aligned to its element", site);
  }
  return tensor.Operand();
}

// Before the 950, the vendor checks the type only when the call runs.
template <Operation kOperation, typename T, bool kIsAvailable>
void SetAtomicAs(Site site) {
  static_assert(kIsAvailable || !kSinceC310, "this architecture has no atomic copy of this type");
  if (!kIsAvailable) Refuse("unsupported", "this architecture has no such atomic copy", site);
  SetAtomic(kOperation, kTypeOf<T>, site);
}

}  // namespace cpu_model

namespace AscendC {

// `Shape` is an element count or DataCopyParams.
template <typename T, typename Shape = DataCopyParams>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, Shape shape,
              Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), cpu_model::Aligned(src, site), cpu_model::RunsOf<T>(shape, site),
                  {}, site);
}

template <typename T, typename Shape = DataCopyParams>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, Shape shape,
              Site site = Site::Here()) {
  cpu_model::Store(cpu_model::Aligned(dst, site), src.Operand(), cpu_model::RunsOf<T>(shape, site),
                   site);
}

template <typename T, typename Shape = DataCopyParams>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Shape shape,
              Site site = Site::Here()) {
  cpu_model::Move(dst.Operand(), src.Operand(), cpu_model::RunsOf<T>(shape, site), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& shape, const DataCopyPadExtParams<T>& padding,
                 Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), src.Operand(), cpu_model::PaddedRunsOf<T>(shape, 1, 32, site),
                  cpu_model::PaddingOf<T>(padding, site), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& shape,
                 const DataCopyPadParams& padding, Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), src.Operand(), cpu_model::PaddedRunsOf<T>(shape, 1, 32, site),
                  cpu_model::PaddingOf<T>(padding, site), site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& shape, Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(), cpu_model::PaddedRunsOf<T>(shape, 32, 1, site),
                   site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& shape,
                 Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(), cpu_model::PaddedRunsOf<T>(shape, 32, 1, site),
                   site);
}

// For the later loads whose `isPad` is false.
template <typename T>
void SetPadValue(T value) {
  static_assert(cpu_model::kHasPaddedCopy<T> && sizeof(T) <= 4,
                "this architecture has no SetPadValue for this type");
  cpu_model::SetPadding(&value, sizeof(T));
}

template <typename T>
void SetAtomicAdd(Site site = Site::Here()) {
  cpu_model::SetAtomicAs<cpu_model::Operation::kAdd, T, cpu_model::kHasAtomicAdd<T>>(site);
}

template <typename T>
void SetAtomicMax(Site site = Site::Here()) {
  cpu_model::SetAtomicAs<cpu_model::Operation::kMax, T, cpu_model::kHasAtomicMax<T>>(site);
}

template <typename T>
void SetAtomicMin(Site site = Site::Here()) {
  cpu_model::SetAtomicAs<cpu_model::Operation::kMin, T, cpu_model::kHasAtomicMax<T>>(site);
}

inline void SetAtomicNone() { cpu_model::ClearAtomic(); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

}  // namespace AscendC
