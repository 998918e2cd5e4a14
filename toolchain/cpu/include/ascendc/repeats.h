// The two ways to say which elements a vector call works on: a count, or masked repeats.
#pragma once

#include "ascendc/tensor.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

// A repeat is eight blocks of 32 bytes. Strides go from start to start, in blocks.
struct UnaryRepeatParams {
  UnaryRepeatParams() {}
  UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep) {}

  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() {}
  BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep,
                     uint8_t src0Rep, uint8_t src1Rep)
      : dstBlkStride(dstBlk),
        src0BlkStride(src0Blk),
        src1BlkStride(src1Blk),
        dstRepStride(dstRep),
        src0RepStride(src0Rep),
        src1RepStride(src1Rep) {}

  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

struct CopyRepeatParams {
  CopyRepeatParams() {}
  CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
      : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}

  uint16_t dstStride = 0, srcStride = 0;
  uint16_t dstRepeatSize = 8, srcRepeatSize = 8;
};

}  // namespace AscendC

namespace cpu_model {

inline uint32_t NonZero(uint32_t count, Site site) {
  if (count == 0 && !kHasEmptyVectorCall) {
    Refuse("unsupported", "this architecture does not define a vector call of no elements", site);
  }
  return count;
}

// Before the 950, a call by count works through the mask register and then resets it.
inline uint32_t Counted(uint32_t count, Site site) {
  if (!kSinceC310) MaskRegister() = {};
  return NonZero(count, site);
}

template <bool kSetsMask = true>
Extent First(uint32_t count, Site site) {
  static_assert(kSetsMask, "the CPU model takes isSetMask = false only with repeats and strides");
  return {Counted(count, site)};
}

// `Mask` is a length or an array of bits.
template <typename T, bool kSetsMask, typename Mask>
Extent Repeated(Mask mask, uint8_t repeats, Site site) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "only 16-bit and 32-bit types take a mask");
  if (kSetsMask) SetMask<T>(mask, site);
  const VectorMask& current = MaskRegister();
  NonZero(current.isCounter ? current.bits[0] : repeats, site);
  return {repeats, true, current};
}

template <typename T>
Operand Of(const AscendC::LocalTensor<T>& tensor, uint16_t blockStride = 1,
           uint16_t repeatStride = 8) {
  return {tensor.Operand(), nullptr, blockStride, repeatStride};
}

inline Operand Scalar(const void* value) { return {{}, value}; }

}  // namespace cpu_model
