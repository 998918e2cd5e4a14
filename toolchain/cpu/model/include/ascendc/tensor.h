// Typed views of global memory and of the local buffer.
#pragma once

#include "ascendc/language.h"

namespace AscendC {

using cpu_model::Site;

template <typename T>
class GlobalTensor {
 public:
  void SetGlobalBuffer(T* buffer, uint64_t /*count*/ = 0) {
    address_ = reinterpret_cast<uint64_t>(buffer);
  }

  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor rest;
    rest.address_ = address_ + index * sizeof(T);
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
};

template <typename T>
class LocalTensor {
 public:
  LocalTensor() = default;
  explicit LocalTensor(cpu_model::Local local) : local_(local) {}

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

}  // namespace AscendC
