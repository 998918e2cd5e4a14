// Moving elements that offsets or bits pick.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

struct GatherRepeatParams {
  constexpr GatherRepeatParams() {}
  constexpr GatherRepeatParams(uint8_t dstBlk, uint8_t dstRep)
      : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  uint8_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t src0Blk, uint16_t repeats, uint16_t src0Rep, uint8_t src1Rep)
      : src0BlockStride(src0Blk),
        repeatTimes(repeats),
        src0RepeatStride(src0Rep),
        src1RepeatStride(src1Rep) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count,
            Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Gather, T);
  cpu_model::Gather(call, cpu_model::Of(dst), src.Operand(), offsets.Operand(), base, {count});
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, cpu_model::Mask mask,
            int64_t repeats, uint16_t dstRepStride, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Gather, T);
  cpu_model::Gather(call, cpu_model::Of(dst, 1, dstRepStride), src.Operand(), offsets.Operand(),
                    base, mask.Repeated(repeats));
}

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, int64_t repeats,
             const GatherRepeatParams& strides, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Gatherb, T);
  GatherUnits(call, cpu_model::Of(dst, strides.dstBlkStride, strides.dstRepStride), src.Operand(),
              offsets.Operand(), repeats);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count,
             Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Scatter, T);
  cpu_model::Scatter(call, dst.Operand(), cpu_model::Of(src), offsets.Operand(), base, {count});
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, cpu_model::Mask mask,
             int64_t repeats, uint8_t srcRepStride, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Scatter, T);
  cpu_model::Scatter(call, dst.Operand(), cpu_model::Of(src, 1, srcRepStride), offsets.Operand(),
                     base, mask.Repeated(repeats));
}

template <typename T, typename Bits>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<Bits>& bits,
                bool hasCounter, uint32_t counter, const GatherMaskParams& shape, uint64_t& kept,
                Site site = Site::Here()) {
  static_assert(sizeof(Bits) == sizeof(T) && Bits(-1) > 0,
                "the pattern of a GatherMask is unsigned, and as wide as its elements");
  CPU_MODEL_BEGIN(GatherMask, T);
  kept = Compress(call, dst.Operand(),
                  cpu_model::Of(src, shape.src0BlockStride, shape.src0RepeatStride),
                  {0, cpu_model::Of(bits, 1, shape.src1RepeatStride)},
                  hasCounter ? &counter : nullptr, shape.repeatTimes);
}

template <typename T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern,
                bool hasCounter, uint32_t counter, const GatherMaskParams& shape, uint64_t& kept,
                Site site = Site::Here()) {
  CPU_MODEL_BEGIN(GatherMask, T);
  kept = Compress(call, dst.Operand(),
                  cpu_model::Of(src, shape.src0BlockStride, shape.src0RepeatStride), {pattern, {}},
                  hasCounter ? &counter : nullptr, shape.repeatTimes);
}

}  // namespace AscendC
