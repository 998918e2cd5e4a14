// Copies to, from and within the local buffer, and the atomic mode of those that leave it.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

namespace AscendC {

// A stride is the gap between blocks: in bytes in global memory, in 32-byte units locally.
struct DataCopyExtParams {
  uint16_t blockCount;
  uint32_t blockLen;
  uint32_t srcStride;
  uint32_t dstStride;
  uint32_t rsv;
};

template <typename T>
struct DataCopyPadExtParams {
  bool isPad;
  uint8_t leftPadding;
  uint8_t rightPadding;
  T paddingValue;
};

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count,
              Site site = Site::Here()) {
  static_assert(cpu_model::kHasCopy<T>, "this architecture has no DataCopy for this type");
  cpu_model::Load(dst.Operand(), src.Operand(), {1, count * sizeof(T), 0, 0, false}, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
              Site site = Site::Here()) {
  static_assert(cpu_model::kHasCopy<T>, "this architecture has no DataCopy for this type");
  cpu_model::Store(dst.Operand(), src.Operand(), {1, count * sizeof(T), 0, 0, false}, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
              Site site = Site::Here()) {
  static_assert(cpu_model::kHasCopy<T>, "this architecture has no DataCopy for this type");
  cpu_model::Move(dst.Operand(), src.Operand(), count * sizeof(T), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& shape, const DataCopyPadExtParams<T>& padding,
                 Site site = Site::Here()) {
  static_assert(cpu_model::kHasPaddedCopy<T>, "this architecture has no DataCopyPad");
  if (padding.leftPadding != 0 || padding.rightPadding != 0) {
    cpu_model::Unsupported("the CPU model has no left or right padding", site);
  }
  cpu_model::Load(dst.Operand(), src.Operand(),
                  {shape.blockCount, shape.blockLen, shape.srcStride, shape.dstStride * 32ul, true},
                  site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& shape, Site site = Site::Here()) {
  static_assert(cpu_model::kHasPaddedCopy<T>, "this architecture has no DataCopyPad");
  cpu_model::Store(
      dst.Operand(), src.Operand(),
      {shape.blockCount, shape.blockLen, shape.srcStride * 32ul, shape.dstStride, true}, site);
}

template <typename T>
void SetAtomicAdd() {
  static_assert(cpu_model::kHasAtomicAdd<T>, "this architecture has no atomic add for this type");
  cpu_model::SetAtomic(cpu_model::Operation::kAdd, cpu_model::kTypeOf<T>);
}

template <typename T>
void SetAtomicMax() {
  static_assert(cpu_model::kHasAtomicMax<T>, "this architecture has no atomic max for this type");
  cpu_model::SetAtomic(cpu_model::Operation::kMax, cpu_model::kTypeOf<T>);
}

template <typename T>
void SetAtomicMin() {
  static_assert(cpu_model::kHasAtomicMax<T>, "this architecture has no atomic min for this type");
  cpu_model::SetAtomic(cpu_model::Operation::kMin, cpu_model::kTypeOf<T>);
}

inline void SetAtomicNone() { cpu_model::ClearAtomic(); }

}  // namespace AscendC
