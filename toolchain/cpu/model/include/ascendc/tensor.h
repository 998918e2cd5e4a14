// Typed views of global memory and of the local buffer.
#pragma once

#include "ascendc/language.h"

namespace AscendC {

using cpu_model::Site;

enum class TPosition { GM, VECIN, VECOUT, VECCALC };
using QuePosition = TPosition;

template <typename T>
class GlobalTensor {
 public:
  void SetGlobalBuffer(T* buffer, uint64_t count = 0) {
    address_ = reinterpret_cast<uint64_t>(buffer);
    count_ = count;
  }

  uint64_t GetSize() const { return count_; }
  T* GetPhyAddr(uint64_t index = 0) const { return reinterpret_cast<T*>(address_) + index; }

  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor rest;
    rest.address_ = address_ + index * sizeof(T);
    rest.count_ = index < count_ ? count_ - index : 0;
    return rest;
  }

  T GetValue(uint64_t index, Site site = Site::Here()) const {
    T value;
    cpu_model::ReadGlobal(&value, (*this)[index].address_, sizeof(T), site);
    return value;
  }

  void SetValue(uint64_t index, T value, Site site = Site::Here()) {
    cpu_model::WriteGlobal((*this)[index].address_, &value, sizeof(T), site);
  }

  uint64_t Operand() const { return address_; }

 private:
  uint64_t address_ = 0;
  uint64_t count_ = 0;
};

template <typename T>
class LocalTensor {
 public:
  LocalTensor() = default;
  explicit LocalTensor(cpu_model::Local local) : local_(local) {}
  // Allocated statically, at a byte offset in the local buffer.
  LocalTensor(TPosition, uint32_t offset, uint32_t count)
      : local_{offset, static_cast<uint32_t>(count * sizeof(T))} {}

  LocalTensor operator[](uint32_t index) const {
    const uint64_t wanted = uint64_t{index} * sizeof(T);
    const uint32_t skipped = wanted < local_.bytes ? wanted : local_.bytes;
    return LocalTensor({local_.offset + skipped, local_.bytes - skipped});
  }

  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(local_);
  }

  uint32_t GetSize() const { return local_.bytes / sizeof(T); }
  void SetSize(uint32_t count) {
    if (count < GetSize()) local_.bytes = count * sizeof(T);
  }

  T GetValue(uint32_t index, Site site = Site::Here()) const {
    T value;
    cpu_model::ReadLocal(&value, (*this)[index].local_, sizeof(T), site);
    return value;
  }

  void SetValue(uint32_t index, T value, Site site = Site::Here()) const {
    cpu_model::WriteLocal((*this)[index].local_, &value, sizeof(T), site);
  }

  cpu_model::Local Operand() const { return local_; }

 private:
  cpu_model::Local local_{};
};

enum class Hardware { UB };

// Hands out static tensors, one after the other.
template <Hardware kHardware = Hardware::UB>
class LocalMemAllocator {
 public:
  explicit LocalMemAllocator(uint32_t offset = 0) : next_(offset) {}

  uint32_t GetCurAddr() const { return next_; }

  template <typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    const LocalTensor<T> tensor(TPosition::VECCALC, next_, count);
    next_ += count * sizeof(T);
    return tensor;
  }

  template <typename T, uint32_t kCount>
  LocalTensor<T> Alloc() {
    return Alloc<T>(kCount);
  }

  template <TPosition kPosition, typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<T>(count);
  }

  template <TPosition kPosition, typename T, uint32_t kCount>
  LocalTensor<T> Alloc() {
    return Alloc<T>(kCount);
  }

 private:
  uint32_t next_;
};

}  // namespace AscendC
