// The two ways to say which elements a vector call works on: a count, or masked repeats.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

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

inline uint32_t Counted(uint32_t count, Site site) {
  if (count == 0 && !kHasEmptyVectorCall) {
    Refuse("unsupported", "this architecture does not define a vector call of no elements", site);
  }
  return count;
}

template <bool kSetsMask = true>
Extent First(uint32_t count, Site site) {
  static_assert(kSetsMask, "the CPU model has no SetVectorMask, so isSetMask must be true");
  return {Counted(count, site)};
}

// `leading` elements of each repeat.
template <typename T, bool kSetsMask>
Extent Repeated(uint64_t leading, uint8_t repeats, Site site) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "only 16-bit and 32-bit types take a mask");
  if (leading > 256 / sizeof(T)) Refuse("unsupported", "the mask is longer than a repeat", site);
  const auto ones = [](uint64_t count) { return count < 64 ? (1ul << count) - 1 : ~0ul; };
  Extent extent = First<kSetsMask>(repeats, site);
  extent.isMasked = true;
  extent.mask[0] = ones(leading);
  extent.mask[1] = leading > 64 ? ones(leading - 64) : 0;
  return extent;
}

// The elements of each repeat whose bits are set.
template <typename T, bool kSetsMask>
Extent Repeated(const uint64_t* bits, uint8_t repeats, Site site) {
  Extent extent = Repeated<T, kSetsMask>(uint64_t{0}, repeats, site);
  extent.mask[0] = bits[0];
  extent.mask[1] = sizeof(T) == 2 ? bits[1] : 0;
  return extent;
}

template <typename T>
Operand Of(const AscendC::LocalTensor<T>& tensor, uint16_t blockStride = 1,
           uint16_t repeatStride = 8) {
  return {tensor.Operand(), nullptr, blockStride, repeatStride};
}

inline Operand Scalar(const void* value) { return {{}, value}; }

}  // namespace cpu_model
