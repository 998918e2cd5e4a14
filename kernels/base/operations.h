// The ways to combine two arrays. `Apply` leaves its result in the first.
#pragma once

#include "kernel_operator.h"

namespace hccl {

struct Add {
  template <typename T>
  __aicore__ void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                        int32_t count) const {
    AscendC::Add(a, a, b, count);
  }
  __aicore__ int64_t Of(int64_t a, int64_t b) const { return static_cast<uint64_t>(a) + b; }
  __aicore__ bool CanOverflow() const { return true; }
};

struct Mul {
  template <typename T>
  __aicore__ void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                        int32_t count) const {
    AscendC::Mul(a, a, b, count);
  }
  __aicore__ int64_t Of(int64_t a, int64_t b) const { return static_cast<uint64_t>(a) * b; }
  __aicore__ bool CanOverflow() const { return true; }
};

struct Maximum {
  template <typename T>
  __aicore__ void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                        int32_t count) const {
    AscendC::Max(a, a, b, count);
  }
  __aicore__ int64_t Of(int64_t a, int64_t b) const { return a > b ? a : b; }
  __aicore__ bool CanOverflow() const { return false; }
};

struct Minimum {
  template <typename T>
  __aicore__ void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                        int32_t count) const {
    AscendC::Min(a, a, b, count);
  }
  __aicore__ int64_t Of(int64_t a, int64_t b) const { return a < b ? a : b; }
  __aicore__ bool CanOverflow() const { return false; }
};

// The operation that the host's `reduceOp` names. The host sends no product to a collective.
class HostReduction {
 public:
  __aicore__ explicit HostReduction(uint32_t code) : code_(code) {
    if (code != kSum && code != kMax && code != kMin) AscendC::Trap();
  }

  template <typename T>
  __aicore__ void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                        int32_t count) const {
    if (code_ == kSum) Add().Apply(a, b, count);
    if (code_ == kMax) Maximum().Apply(a, b, count);
    if (code_ == kMin) Minimum().Apply(a, b, count);
  }
  __aicore__ int64_t Of(int64_t a, int64_t b) const {
    if (code_ == kSum) return Add().Of(a, b);
    return code_ == kMax ? Maximum().Of(a, b) : Minimum().Of(a, b);
  }
  __aicore__ bool CanOverflow() const { return code_ == kSum; }

 private:
  static constexpr uint32_t kSum = 0, kMax = 2, kMin = 3;
  uint32_t code_;
};

}  // namespace hccl
