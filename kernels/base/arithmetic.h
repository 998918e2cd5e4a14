// How an element type is computed with. The catalog picks a class per dtype and architecture.
//
// The first operand becomes the result: `Begin` with it, `Fold` with each further one, then `End`.
// A class may allocate `kWorkTiles` buffers of an operand's size for itself.
#pragma once

#include "base/int64_adder.h"
#include "base/operations.h"

namespace hccl {

// For the types that the vector unit has.
template <typename T>
class Native {
 public:
  using Element = T;
  using Tensor = AscendC::LocalTensor<T>;
  static constexpr uint32_t kWorkTiles = 0;

  AICORE_INLINE explicit Native(uint32_t /*tileBytes*/) {}

  AICORE_INLINE void Begin(const Tensor&, uint32_t) {}

  template <typename Operation>
  AICORE_INLINE void Fold(const Operation& operation, const Tensor& result, const Tensor& operand,
                          uint32_t count) {
    AscendC::PipeBarrier<PIPE_V>();
    operation.Apply(result, operand, count);
  }

  template <typename Operation>
  AICORE_INLINE void End(const Operation&, const Tensor&, uint32_t) {}
};

// For int64 before the 950: no other type holds it, so the scalar unit loops, except for a sum.
template <typename T>
class Scalar : public Native<T> {
 public:
  using Tensor = AscendC::LocalTensor<T>;
  static constexpr uint32_t kWorkTiles = Int64Adder::kWorkTiles;

  AICORE_INLINE explicit Scalar(uint32_t tileBytes) : Native<T>(tileBytes), adder_(tileBytes) {}

  AICORE_INLINE void Fold(const Add&, const Tensor& result, const Tensor& operand, uint32_t count) {
    adder_.AddTo(result, operand, count);
  }

  template <typename Operation>
  AICORE_INLINE void Fold(const Operation& operation, const Tensor& result, const Tensor& operand,
                          uint32_t count) {
    AscendC::PipeBarrier<PIPE_ALL>();
    for (uint32_t i = 0; i < count; ++i) {
      result.SetValue(i, operation.Of(result.GetValue(i), operand.GetValue(i)));
    }
    AscendC::PipeBarrier<PIPE_ALL>();
  }

 private:
  Int64Adder adder_;
};

// For int8 and bfloat16 before the 950: computes in float and narrows once, at the end.
template <typename T>
class Widened {
  static constexpr bool kIsInt8 = sizeof(T) == 1;  // It reaches float only by way of half.
  static constexpr uint32_t kFloatTiles = sizeof(float) / sizeof(T);
  static constexpr uint32_t kHalfTiles = kIsInt8 ? sizeof(half) : 0;
  using Floats = AscendC::LocalTensor<float>;
  using Rounding = AscendC::RoundMode;

 public:
  using Element = T;
  using Tensor = AscendC::LocalTensor<T>;
  static constexpr uint32_t kWorkTiles = 2 * kFloatTiles + kHalfTiles;

  AICORE_INLINE explicit Widened(uint32_t tileBytes) {
    GetTPipePtr()->InitBuffer(buffer_, kWorkTiles * tileBytes);
    const uint32_t count = tileBytes / sizeof(T);
    total_ = buffer_.Get<float>();
    spare_ = total_[count];
    if constexpr (kIsInt8) halves_ = spare_[count].template ReinterpretCast<half>();
  }

  AICORE_INLINE void Begin(const Tensor& result, uint32_t count) { Widen(total_, result, count); }

  template <typename Operation>
  AICORE_INLINE void Fold(const Operation& operation, const Tensor&, const Tensor& operand,
                          uint32_t count) {
    Widen(spare_, operand, count);
    AscendC::PipeBarrier<PIPE_V>();
    operation.Apply(total_, spare_, count);
  }

  template <typename Operation>
  AICORE_INLINE void End(const Operation& operation, const Tensor& result, uint32_t count) {
    if constexpr (kIsInt8) {
      if (operation.CanOverflow()) WrapToInt8(count);
      Convert(halves_, total_, Rounding::CAST_NONE, count);
      Convert(result, halves_, Rounding::CAST_NONE, count);
    } else {
      Convert(result, total_, Rounding::CAST_RINT, count);
    }
  }

 private:
  template <typename To, typename From>
  AICORE_INLINE static void Convert(const AscendC::LocalTensor<To>& to,
                                    const AscendC::LocalTensor<From>& from, Rounding rounding,
                                    uint32_t count) {
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Cast(to, from, rounding, count);
  }

  AICORE_INLINE void Widen(const Floats& to, const Tensor& from, uint32_t count) {
    if constexpr (kIsInt8) {
      Convert(halves_, from, Rounding::CAST_NONE, count);
      Convert(to, halves_, Rounding::CAST_NONE, count);
    } else {
      Convert(to, from, Rounding::CAST_NONE, count);
    }
  }

  // A cast would saturate. Taking away 256 * round(total / 256), ties up, wraps instead.
  AICORE_INLINE void WrapToInt8(int32_t count) {
    const auto turns = spare_.template ReinterpretCast<int32_t>();
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Muls(spare_, total_, 1.0f / 256, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Adds(spare_, spare_, 0.5f, count);
    Convert(turns, spare_, Rounding::CAST_FLOOR, count);
    Convert(spare_, turns, Rounding::CAST_NONE, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Muls(spare_, spare_, 256.0f, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Sub(total_, total_, spare_, count);
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  Floats total_;
  Floats spare_;
  AscendC::LocalTensor<half> halves_;
};

}  // namespace hccl
