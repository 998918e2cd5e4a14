// Typed views of global memory and of the local buffer.
#pragma once

#include "ascendc/availability.h"

namespace cpu_model {

// What `tensor(index)` gives, in place of a reference that the model could not watch.
template <typename Tensor, typename T>
struct Element {
  operator T() const { return tensor.GetValue(0, site); }
  void operator=(T value) { tensor.SetValue(0, value, site); }
  void operator=(const Element& other) { *this = T(other); }
  void operator+=(T value) { *this = T(T(*this) + value); }
  void operator-=(T value) { *this = T(T(*this) - value); }
  void operator*=(T value) { *this = T(T(*this) * value); }
  void operator/=(T value) { *this = T(T(*this) / value); }

  Tensor tensor;
  Site site;
};

}  // namespace cpu_model

namespace AscendC {

using cpu_model::Site;

enum class TPosition { GM, VECIN, VECOUT, VECCALC, LCM = VECCALC };
using QuePosition = TPosition;

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };
enum class CacheRwMode { READ, WRITE, RW };

template <typename T>
class GlobalTensor {
 public:
  void SetGlobalBuffer(__gm__ T* buffer, uint64_t count = 0) {
    address_ = reinterpret_cast<uint64_t>(buffer);
    count_ = count;
  }

  uint64_t GetSize() const { return count_; }
  const __gm__ T* GetPhyAddr() const { return GetPhyAddr(0); }
  __gm__ T* GetPhyAddr(uint64_t index) const {
    return reinterpret_cast<__gm__ T*>(address_) + index;
  }

  // L2 is common to all cores, so a hint changes only speed.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode) {}

  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    static_assert(cpu_model::kWhenUsed<cpu_model::kSinceC310, sizeof(U)>,
                  "this architecture has no ReinterpretCast of a GlobalTensor");
    GlobalTensor<U> cast;
    cast.SetGlobalBuffer(reinterpret_cast<__gm__ U*>(address_), count_ * sizeof(T) / sizeof(U));
    return cast;
  }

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

  cpu_model::Element<GlobalTensor, T> operator()(uint64_t index, Site site = Site::Here()) const {
    return {(*this)[index], site};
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
    return LocalTensor(local_.Skip(index * sizeof(T)));
  }

  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(local_);
  }

  uint32_t GetSize() const { return local_.bytes / sizeof(T); }
  void SetSize(uint32_t count) {
    const uint32_t room = local_.bytes + hiddenBytes_;
    local_.bytes = count < room / sizeof(T) ? count * sizeof(T) : room;
    hiddenBytes_ = room - local_.bytes;
  }

  T GetValue(uint32_t index, Site site = Site::Here()) const {
    T value;
    cpu_model::ReadLocal(&value, (*this)[index].local_, sizeof(T), site);
    return value;
  }

  void SetValue(uint32_t index, T value, Site site = Site::Here()) const {
    cpu_model::WriteLocal((*this)[index].local_, &value, sizeof(T), site);
  }

  cpu_model::Element<LocalTensor, T> operator()(uint32_t index, Site site = Site::Here()) const {
    return {(*this)[index], site};
  }

  uint64_t GetPhyAddr(uint32_t index = 0) const { return local_.offset + index * sizeof(T); }
  cpu_model::Local Operand() const { return local_; }

 private:
  cpu_model::Local local_{};
  uint32_t hiddenBytes_ = 0;  // By SetSize, which can give them back.
};

enum class Hardware { UB };

// Hands out static tensors, one after the other.
template <Hardware kHardware = Hardware::UB>
class LocalMemAllocator {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceM200, kHardware>,
                "this architecture has no LocalMemAllocator");

 public:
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
  uint32_t next_ = 0;
};

}  // namespace AscendC
