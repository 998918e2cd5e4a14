// The operands of a vector call, and the two ways to say which of their elements it works on: a
// count, or masked repeats.
#pragma once

#include "ascendc/tensor.h"
#include "cpu_model/vector_instructions.h"

namespace AscendC {

// A repeat is eight blocks of 32 bytes. Strides go from start to start, in blocks.
struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() {}
  constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep) {}

  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
  uint32_t blockNumber = 8;  // The device ignores it.
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() {}
  constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep,
                               uint8_t src0Rep, uint8_t src1Rep)
      : dstBlkStride(dstBlk),
        src0BlkStride(src0Blk),
        src1BlkStride(src1Blk),
        dstRepStride(dstRep),
        src0RepStride(src0Rep),
        src1RepStride(src1Rep) {}

  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
  uint32_t blockNumber = 8;
};

// On the 950, a scalar may be either operand, or one element of a tensor. This says which of two
// tensors is meant so.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;
struct BinaryDefaultType {};

}  // namespace AscendC

namespace cpu_model {

// The first so many elements of each repeat, or those whose bits are set.
struct Mask {
  template <typename Length>
  Mask(Length length) : form(Extent::kMaskLength), words{static_cast<uint64_t>(length)} {}
  Mask(const uint64_t* bits) : form(Extent::kMaskBits), words{bits[0], bits[1]} {}
  Mask(uint64_t* bits) : Mask(static_cast<const uint64_t*>(bits)) {}

  // `repeats` is wider than the device's field, so that the model sees one that does not fit.
  Extent Repeated(int64_t repeats, bool setsMask = true) const {
    return {repeats, setsMask ? form : Extent::kMaskRegister, {words[0], words[1]}};
  }

  Extent::Form form;
  uint64_t words[2];
};

// Before the 950, a call by count that does not set the mask ignores the count.
constexpr Extent First(int64_t count, bool setsMask = true) {
  return setsMask || kSinceC310 ? Extent{count} : Extent{1, Extent::kMaskRegister};
}

template <typename T>
CPU_MODEL_INLINE Operand Of(const AscendC::LocalTensor<T>& tensor, uint16_t blockStride = 1,
                            uint16_t repeatStride = 8) {
  return {kTypeOf<T>, tensor.Operand(), blockStride, repeatStride};
}

template <typename T>
Operand Scalar(const T& value) {
  return {kTypeOf<T>, {}, 1, 8, &value};
}

#if __CCE_AICORE__ == 310
// An operand of the forms that take a `BinaryConfig`.
template <typename T>
struct TensorOrScalar {
  using Type = TensorOrScalar;  // So that `T` is deduced from other arguments.

  TensorOrScalar(const AscendC::LocalTensor<T>& tensor) : tensor(tensor), isTensor(true) {}
  template <typename Number>
  TensorOrScalar(Number number) : value(number) {}

  Operand Beside(const TensorOrScalar& other, bool isChosenAsScalar, uint16_t blockStride = 1,
                 uint16_t repeatStride = 8) const {
    if (!isTensor) return Scalar(value);
    Operand operand = Of(tensor, blockStride, repeatStride);
    operand.isOneElement = other.isTensor && isChosenAsScalar;
    return operand;
  }

  AscendC::LocalTensor<T> tensor;
  T value{};
  bool isTensor = false;
};

template <typename T>
using Either = const typename TensorOrScalar<T>::Type&;
#endif

}  // namespace cpu_model
