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

inline Runs Checked(Runs runs, Site site) {
  if (runs.count > 4095) {
    Refuse("field-overflow", "blockCount does not fit its field, which holds 0 to 4095", site);
  }
  if (runs.padded && runs.bytes > 2097151) {
    Refuse("field-overflow", "blockLen does not fit its field, which holds 0 to 2097151", site);
  }
  if (!kSinceC220 && (runs.count == 0 || runs.bytes == 0)) {
    Refuse("unsupported", "this architecture does not define an empty copy", site);
  }
  return runs;
}

// The units are those of the length and of the two strides.
template <typename Shape>
Runs RunsOf(const Shape& shape, uint64_t unit, uint64_t sourceUnit, uint64_t targetUnit,
            Site site) {
  if constexpr (__is_same(Shape, AscendC::DataCopyParams)) {
    if (!shape.blockLen.Fits()) {
      Refuse("field-overflow", "blockLen does not fit its field, which holds 0 to 65535", site);
    }
    if (shape.blockCount > 1 && !(shape.srcStride.Fits() && shape.dstStride.Fits())) {
      Refuse("field-overflow", "a stride does not fit its field, which holds 0 to 65535", site);
    }
  }
  return Checked(
      {shape.blockCount.Fits() ? uint32_t{shape.blockCount} : ~0u, shape.blockLen.wide * unit,
       shape.srcStride * sourceUnit, shape.dstStride * targetUnit, unit == 1},
      site);
}

template <typename T, typename Shape>
Runs PlainRunsOf(const Shape& shape, Site site) {
  CPU_MODEL_BEGIN(DataCopy, T);
  static_assert(sizeof(T) <= 8, "DataCopy takes elements of at most 8 bytes");
  if constexpr (__is_base_of(AscendC::DataCopyParams, Shape)) {
    return RunsOf<AscendC::DataCopyParams>(shape, 32, 32, 32, site);
  } else {
    return Checked({1, BytesOf<T>(static_cast<uint32_t>(shape)), 0, 0, false}, site);
  }
}

template <typename T, AscendC::PaddingMode kMode, typename Shape>
Runs PaddedRunsOf(const Shape& shape, uint64_t sourceUnit, uint64_t targetUnit, Site site) {
  CPU_MODEL_BEGIN(DataCopyPad, T);
  constexpr bool kIsCompact = kMode == AscendC::PaddingMode::Compact;
  static_assert(kSinceC310 || !kIsCompact, "this architecture has no compact DataCopyPad");
  Runs runs = RunsOf(shape, 1, sourceUnit, targetUnit, site);
  if (runs.bytes % sizeof(T) != 0) {
    Refuse("misaligned", "blockLen must be a multiple of the element's size", site);
  }
  runs.isCompact = kIsCompact;
  return runs;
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

}  // namespace cpu_model

namespace AscendC {

// `Shape` is an element count or DataCopyParams.
template <typename T, typename Shape = DataCopyParams>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, Shape shape,
              Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), cpu_model::Aligned(src, site),
                  cpu_model::PlainRunsOf<T>(shape, site), {}, site);
}

template <typename T, typename Shape = DataCopyParams>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, Shape shape,
              Site site = Site::Here()) {
  cpu_model::Store(cpu_model::Aligned(dst, site), src.Operand(),
                   cpu_model::PlainRunsOf<T>(shape, site), site);
}

template <typename T, typename Shape = DataCopyParams>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, Shape shape,
              Site site = Site::Here()) {
  cpu_model::Move(dst.Operand(), src.Operand(), cpu_model::PlainRunsOf<T>(shape, site), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& shape, const DataCopyPadExtParams<T>& padding,
                 Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), src.Operand(),
                  cpu_model::PaddedRunsOf<T, kMode>(shape, 1, 32, site),
                  cpu_model::PaddingOf<T>(padding, site), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& shape,
                 const DataCopyPadParams& padding, Site site = Site::Here()) {
  cpu_model::Load(dst.Operand(), src.Operand(),
                  cpu_model::PaddedRunsOf<T, kMode>(shape, 1, 32, site),
                  cpu_model::PaddingOf<T>(padding, site), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& shape, Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(),
                   cpu_model::PaddedRunsOf<T, kMode>(shape, 32, 1, site), site);
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& shape,
                 Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(),
                   cpu_model::PaddedRunsOf<T, kMode>(shape, 32, 1, site), site);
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
