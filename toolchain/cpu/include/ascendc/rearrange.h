// Moving elements in a fixed pattern: broadcasting, transposing and interleaving.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() {}
  constexpr BrcbRepeatParams(uint16_t dstBlk, uint16_t dstRep)
      : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  uint16_t dstBlkStride = 1, dstRepStride = 8;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() {}
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep,
                                 uint16_t srcRep)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRep),
        srcRepStride(srcRep) {}

  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

// Each repeat fills eight blocks, each with one element of the source.
template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,
          const BrcbRepeatParams& strides, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Brcb, T);
  constexpr uint32_t kEach = 32 / sizeof(T);
  Rearrange(call, {dst.Operand(), {strides.dstRepStride * kEach, strides.dstBlkStride * kEach, 1}},
            {src.Operand(), {8, 1, 0}}, {{CheckRepeats(call, repeats), 8, kEach}, sizeof(T)});
}

#define CPU_MODEL_BROADCAST(Name)                                                                  \
  template <typename T, int32_t kDimensions, int32_t kAxis, bool kReusesSource = false>            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,        \
            const uint32_t* srcShape, const LocalTensor<uint8_t>& /*work*/ = {},                   \
            Site site = Site::Here()) {                                                            \
    static_assert(kDimensions <= 2, "a Broadcast in more than two dimensions is not modelled");    \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    const uint32_t rows = kDimensions == 2 ? dstShape[0] : 1, columns = dstShape[kDimensions - 1]; \
    const uint32_t width = srcShape[kDimensions - 1], step = srcShape[0] > 1 ? width : 0;          \
    Rearrange(call, {dst.Operand(), {0, columns, 1}}, {src.Operand(), {0, step, width > 1}},       \
              {{1, rows, columns}, sizeof(T)});                                                    \
    FinishRoutine(call, {}, 0);                                                                    \
  }

CPU_MODEL_BROADCAST(Broadcast)
CPU_MODEL_BROADCAST(BroadCast)

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, Site site = Site::Here()) {
  static_assert(sizeof(T) == 2, "a Transpose of 16 by 16 takes 16-bit elements");
  CPU_MODEL_BEGIN(Transpose, T);
  Rearrange(call, {dst.Operand(), {0, 16, 1}}, {src.Operand(), {0, 1, 16}}, {{1, 16, 16}, 2});
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& work, const TransposeParamsExt& shape,
               Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Transpose, T);
  const bool isSquare = shape.transposeType == TransposeType::TRANSPOSE_ND2ND_B16;
  const bool toChannelsLast = shape.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  const uint32_t area = shape.hSize * shape.wSize, channels = shape.cSize;
  if (isSquare ? sizeof(T) != 2 : area * sizeof(T) % 32 != 0) {
    cpu_model::Refuse("misaligned", "a plane of a Transpose must fill whole 32-byte blocks", site);
  }
  const uint32_t rows = isSquare ? 16 : toChannelsLast ? area : channels;
  const uint32_t columns = isSquare ? 16 : toChannelsLast ? channels : area;
  Rearrange(call, {dst.Operand(), {rows * columns, columns, 1}},
            {src.Operand(), {rows * columns, 1, rows}},
            {{isSquare ? 1u : shape.nSize, rows, columns}, sizeof(T)});
  if (!isSquare && cpu_model::kSinceC220) FinishRoutine(call, work.Operand(), (channels + 2) * 512);
}

// A list holds tensors, or their addresses.
template <typename T, typename Entry>
void TransDataTo5HD(const Entry* dstList, const Entry* srcList, const TransDataTo5HDParams& shape,
                    Site site = Site::Here()) {
  CPU_MODEL_BEGIN(TransDataTo5HD, T);
  cpu_model::UnitList target{{}, shape.dstRepStride, shape.dstHighHalf};
  cpu_model::UnitList source{{}, shape.srcRepStride, shape.srcHighHalf};
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    if constexpr (__is_class(Entry)) {
      target.units[i] = dstList[i].Operand();
      source.units[i] = srcList[i].Operand();
    } else {
      target.units[i] = cpu_model::LocalAt(dstList[i]);
      source.units[i] = cpu_model::LocalAt(srcList[i]);
    }
  }
  TransposeUnits(call, target, source, sizeof(T), shape.repeatTimes);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T>* dstList, const LocalTensor<T>* srcList,
                    const TransDataTo5HDParams& shape, Site site = Site::Here()) {
  TransDataTo5HD<T, LocalTensor<T>>(dstList, srcList, shape, site);
}

template <typename T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Interleave, T);
  cpu_model::Interleave(call, {dst0.Operand(), dst1.Operand()}, {src0.Operand(), src1.Operand()},
                        sizeof(T), count);
}

// `skipped` is how many elements of each target to pass over.
template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int32_t count, Site site = Site::Here(), uint32_t skipped = 0) {
  CPU_MODEL_BEGIN(DeInterleave, T);
  if (count % 2 != 0) cpu_model::Refuse("unsupported", "the count must be even", site);
  const cpu_model::Shape shape{{1, 1, uint32_t(count) / 2}, sizeof(T)};
  Rearrange(call, {dst0.Operand(), {0, 0, 1}, skipped}, {src.Operand(), {0, 0, 2}, 0}, shape);
  Rearrange(call, {dst1.Operand(), {0, 0, 1}, skipped}, {src.Operand(), {0, 0, 2}, 1}, shape);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
                  Site site = Site::Here()) {
  DeInterleave(dst0, dst1, src0, count, site);
  DeInterleave(dst0, dst1, src1, count, site, count / 2);
}

}  // namespace AscendC
