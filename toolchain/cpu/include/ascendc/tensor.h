// Typed views of global memory and of the local buffer.
#pragma once

#include "ascendc/availability.h"
#include "cpu_model/pointers.h"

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

// A field of an instruction, which remembers an assigned value that does not fit it.
template <typename T>
struct Field {
  constexpr operator T() const { return wide; }

  template <typename Number>
  constexpr Field& operator=(Number value) {
    wide = static_cast<int64_t>(value);
    return *this;
  }
  constexpr Field& operator+=(int64_t value) { return *this = wide + value; }
  constexpr Field& operator-=(int64_t value) { return *this = wide - value; }
  constexpr Field& operator*=(int64_t value) { return *this = wide * value; }
  constexpr Field& operator/=(int64_t value) { return *this = wide / value; }

  int64_t wide;
};

template <typename T>
constexpr uint64_t BytesOf(uint64_t count) {
  return kTypeOf<T> == Type::kInt4 ? count / 2 : count * sizeof(T);
}

}  // namespace cpu_model

namespace AscendC {

using cpu_model::Site;

// Those after VECCALC belong to cube cores.
enum class TPosition {
  GM,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2
};
using QuePosition = TPosition;

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_PERSISTENT };
enum class CacheRwMode { READ, WRITE, RW };

template <typename T>
class GlobalTensor {
 public:
  using PrimType = T;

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
    static_assert(cpu_model::kWhenUsed<cpu_model::kSinceC310, U>,
                  "this architecture has no ReinterpretCast of a GlobalTensor");
    GlobalTensor<U> cast;
    cast.SetGlobalBuffer(reinterpret_cast<__gm__ U*>(address_), count_ * sizeof(T) / sizeof(U));
    return cast;
  }

  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor rest;
    rest.address_ = address_ + cpu_model::BytesOf<T>(index);
    rest.count_ = index < count_ ? count_ - index : 0;
    return rest;
  }

  T GetValue(uint64_t index, Site site = Site::Here()) const {
    T value;
    cpu_model::ReadGlobal(&value, address_ + cpu_model::BytesOf<T>(index), sizeof(T), site);
    return value;
  }

  void SetValue(uint64_t index, T value, Site site = Site::Here()) {
    cpu_model::WriteGlobal(address_ + cpu_model::BytesOf<T>(index), &value, sizeof(T), site);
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
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(cpu_model::Local local) : local_(local) {}
  // Allocated statically, at a byte offset in the local buffer.
  LocalTensor(TPosition, uint32_t offset, uint32_t count)
      : local_{offset, static_cast<uint32_t>(cpu_model::BytesOf<T>(count))} {}

  LocalTensor operator[](uint32_t index) const {
    return LocalTensor(local_.Skip(cpu_model::BytesOf<T>(index)));
  }

  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(local_);
  }

  uint32_t GetSize() const { return 2ul * local_.bytes / cpu_model::BytesOf<T>(2); }
  uint32_t GetLength() const { return local_.bytes; }
  void SetSize(uint32_t count) {
    const uint32_t room = local_.bytes + hiddenBytes_;
    const uint64_t wanted = cpu_model::BytesOf<T>(count);
    local_.bytes = wanted < room ? wanted : room;
    hiddenBytes_ = room - local_.bytes;
  }

  T GetValue(uint32_t index, Site site = Site::Here()) const {
    T value;
    cpu_model::ReadLocal(&value, local_, cpu_model::BytesOf<T>(index), sizeof(T), site);
    return value;
  }

  void SetValue(uint32_t index, T value, Site site = Site::Here()) const {
    cpu_model::WriteLocal(local_, cpu_model::BytesOf<T>(index), &value, sizeof(T), site);
  }

  cpu_model::Element<LocalTensor, T> operator()(uint32_t index, Site site = Site::Here()) const {
    return {(*this)[index], site};
  }

  uint64_t GetPhyAddr(uint32_t index = 0) const {
    return cpu_model::AddressOf(local_) + index * sizeof(T);
  }
  cpu_model::Local Operand() const { return local_; }

 private:
  cpu_model::Local local_{};
  uint32_t hiddenBytes_ = 0;  // By SetSize, which can give them back.
};

enum class Hardware { UB };

// Hands out static tensors, one after the other.
template <Hardware = Hardware::UB, typename Use = void>
class LocalMemAllocator {
  CPU_MODEL_REQUIRE(LocalMemAllocator, Use);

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
