// The ways to combine two arrays. `Apply` leaves its result in the first.
#pragma once

#include "base/inline.h"

namespace hccl {

struct Add {
  template <typename T>
  AICORE_INLINE void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                           int32_t count) const {
    AscendC::Add(a, a, b, count);
  }
  AICORE_INLINE int64_t Of(int64_t a, int64_t b) const { return static_cast<uint64_t>(a) + b; }
  AICORE_INLINE bool CanOverflow() const { return true; }
};

struct Mul {
  template <typename T>
  AICORE_INLINE void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                           int32_t count) const {
    AscendC::Mul(a, a, b, count);
  }
  AICORE_INLINE int64_t Of(int64_t a, int64_t b) const { return static_cast<uint64_t>(a) * b; }
  AICORE_INLINE bool CanOverflow() const { return true; }
};

struct Maximum {
  template <typename T>
  AICORE_INLINE void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                           int32_t count) const {
    AscendC::Max(a, a, b, count);
  }
  AICORE_INLINE int64_t Of(int64_t a, int64_t b) const { return a > b ? a : b; }
  AICORE_INLINE bool CanOverflow() const { return false; }
};

struct Minimum {
  template <typename T>
  AICORE_INLINE void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                           int32_t count) const {
    AscendC::Min(a, a, b, count);
  }
  AICORE_INLINE int64_t Of(int64_t a, int64_t b) const { return a < b ? a : b; }
  AICORE_INLINE bool CanOverflow() const { return false; }
};

}  // namespace hccl
