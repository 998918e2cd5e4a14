// The operation that the host's `reduceOp` names. The host sends no product to a collective.
#pragma once

#include "base/operations.h"

namespace hccl {

class HostReduction {
 public:
  AICORE_INLINE explicit HostReduction(uint32_t code) : code_(code) {
    if (code != kSum && code != kMax && code != kMin) AscendC::Trap();
  }

  template <typename T>
  AICORE_INLINE void Apply(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                           int32_t count) const {
    if (code_ == kSum) Add().Apply(a, b, count);
    if (code_ == kMax) Maximum().Apply(a, b, count);
    if (code_ == kMin) Minimum().Apply(a, b, count);
  }
  AICORE_INLINE int64_t Of(int64_t a, int64_t b) const {
    if (code_ == kSum) return Add().Of(a, b);
    return code_ == kMax ? Maximum().Of(a, b) : Minimum().Of(a, b);
  }
  AICORE_INLINE bool CanOverflow() const { return code_ == kSum; }

 private:
  static constexpr uint32_t kSum = 0, kMax = 2, kMin = 3;
  uint32_t code_;
};

}  // namespace hccl
