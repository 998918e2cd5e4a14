// Copies to, from and within the local buffer, and the atomic mode of those that leave it.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

namespace AscendC {

// A stride is the gap between blocks. Lengths and strides are in 32-byte units.
struct DataCopyParams {
  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

// Here the length, and a stride in global memory, are in bytes.
struct DataCopyExtParams {
  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue = {};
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

template <typename T>
Runs RunsOf(const AscendC::DataCopyExtParams& shape, uint64_t sourceUnit, uint64_t targetUnit,
            Site site) {
  static_assert(kHasPaddedCopy<T>, "this architecture has no DataCopyPad");
  if (shape.blockLen % sizeof(T) != 0) {
    Refuse("misaligned", "blockLen must be a multiple of the element's size", site);
  }
  return Checked({shape.blockCount, shape.blockLen, shape.srcStride * sourceUnit,
                  shape.dstStride * targetUnit, true},
                 site);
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
                 const DataCopyExtParams& shape, const DataCopyPadExtParams<T>& params,
                 Site site = Site::Here()) {
  constexpr uint32_t kSize = sizeof(T);
  const cpu_model::Padding padding{params.leftPadding * kSize, params.rightPadding * kSize,
                                   params.isPad ? &params.paddingValue : nullptr, kSize};
  if (padding.left > 32 || padding.right > 32) {
    cpu_model::Refuse("unsupported", "each padding is at most 32 bytes", site);
  }
  if constexpr (kSize == 8) {
    if (params.isPad && params.paddingValue != 0) {
      cpu_model::Refuse("unsupported", "a 64-bit type can be padded only with 0", site);
    }
  }
  cpu_model::Load(dst.Operand(), src.Operand(), cpu_model::RunsOf<T>(shape, 1, 32, site), padding,
                  site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& shape, Site site = Site::Here()) {
  cpu_model::Store(dst.Operand(), src.Operand(), cpu_model::RunsOf<T>(shape, 32, 1, site), site);
}

template <typename T>
void SetAtomicAdd(Site site = Site::Here()) {
  static_assert(cpu_model::kHasAtomicAdd<T>, "this architecture has no atomic add for this type");
  cpu_model::SetAtomic(cpu_model::Operation::kAdd, cpu_model::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicMax(Site site = Site::Here()) {
  static_assert(cpu_model::kHasAtomicMax<T>, "this architecture has no atomic max for this type");
  cpu_model::SetAtomic(cpu_model::Operation::kMax, cpu_model::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicMin(Site site = Site::Here()) {
  static_assert(cpu_model::kHasAtomicMax<T>, "this architecture has no atomic min for this type");
  cpu_model::SetAtomic(cpu_model::Operation::kMin, cpu_model::kTypeOf<T>, site);
}

inline void SetAtomicNone() { cpu_model::ClearAtomic(); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

}  // namespace AscendC
