// Copies in more than two dimensions: by slices, in loops, and element by element.
#pragma once

#include "ascendc/copy.h"

namespace AscendC {

// `stride` is the gap between pieces. In the first dimension a piece is `burstLen` blocks of 32
// bytes; in the others it is one row.
struct SliceInfo {
  constexpr SliceInfo() {}
  constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks,
                      uint32_t length = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(length) {}

  uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

}  // namespace AscendC

namespace cpu_model {

// Calls `copy` for each row, with the indices at which it starts in the target and the source.
template <typename T, typename Copy>
void ForEachSlice(const AscendC::SliceInfo* to, const AscendC::SliceInfo* from, uint32_t dimensions,
                  Site site, Copy copy) {
  static_assert(kWhenUsed<kSinceM200, T>, "this architecture has no DataCopy by slices");
  if (dimensions > 1 && from->shapeValue == 0) {
    Refuse("unsupported", "slices without a shapeValue are not modelled", site);
  }
  const auto rowsIn = [](const AscendC::SliceInfo& slice) {
    return (slice.endIndex - slice.startIndex) / (slice.stride + 1) + 1;
  };
  const auto startOf = [&](const AscendC::SliceInfo* slices, uint64_t row) {
    uint64_t start = slices->startIndex, step = 1;
    for (uint32_t i = 1; i < dimensions; row /= rowsIn(slices[i++])) {
      step *= slices[i - 1].shapeValue;
      start += (slices[i].startIndex + row % rowsIn(slices[i]) * (slices[i].stride + 1)) * step;
    }
    return start;
  };
  const uint32_t piece = from->burstLen * 32 / sizeof(T);
  const uint32_t pieces =
      (from->endIndex - from->startIndex + 1 + from->stride) / (piece + from->stride);
  constexpr int64_t kSize = sizeof(T);
  const CopyShape shape{pieces, piece * kSize, from->stride * kSize, to->stride * kSize};
  uint64_t rows = 1;
  for (uint32_t i = 1; i < dimensions; ++i) rows *= rowsIn(from[i]);
  for (uint64_t row = 0; row < rows; ++row) copy(startOf(to, row), startOf(from, row), shape);
}

}  // namespace cpu_model

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo* dstSlices,
              const SliceInfo* srcSlices, uint32_t dimensions = 1, Site site = Site::Here()) {
  cpu_model::ForEachSlice<T>(dstSlices, srcSlices, dimensions, site,
                             [&](auto to, auto from, auto shape) {
                               cpu_model::Load(dst[to].Operand(), src[from].Operand(),
                                               cpu_model::kPlainCopy<T, uint32_t>, shape, {}, site);
                             });
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo* dstSlices,
              const SliceInfo* srcSlices, uint32_t dimensions = 1, Site site = Site::Here()) {
  cpu_model::ForEachSlice<T>(dstSlices, srcSlices, dimensions, site,
                             [&](auto to, auto from, auto shape) {
                               cpu_model::Store(dst[to].Operand(), src[from].Operand(),
                                                cpu_model::kPlainCopy<T, uint32_t>, shape, site);
                             });
}

#if __CCE_AICORE__ == 310

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

// Until it is reset, each copy in that direction runs in these two loops.
inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction) {
  const bool loads = direction == DataCopyMVType::OUT_TO_UB;
  cpu_model::SetCopyLoops(loads ? cpu_model::Pipe::kLoad : cpu_model::Pipe::kStore,
                          {{loops.loop1Size, loops.loop2Size},
                           {loops.loop1SrcStride, loops.loop2SrcStride},
                           {loops.loop1DstStride, loops.loop2DstStride}});
}

inline void ResetLoopModePara(DataCopyMVType direction) { SetLoopModePara({1, 1}, direction); }

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // For all dimensions, if set.
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig;

template <uint8_t kDimensions>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[kDimensions] = {};
  uint32_t loopDstStride[kDimensions] = {}, loopSize[kDimensions] = {};
  uint8_t loopLpSize[kDimensions] = {}, loopRpSize[kDimensions] = {};
};

template <typename T, uint8_t kDimensions>
struct NdDmaParams {
  NdDmaLoopInfo<kDimensions> loopInfo;
  T constantValue;
};

// The model's engine has no cache of its own to drop.
inline void NdDmaDci() {}

template <typename T, uint8_t kDimensions, const NdDmaConfig& kConfig = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const NdDmaParams<T, kDimensions>& params, Site site = Site::Here()) {
  static_assert(kDimensions >= 1 && kDimensions <= 5, "a copy has one to five dimensions");
  const NdDmaLoopInfo<kDimensions>& loops = params.loopInfo;
  cpu_model::Dimension dimensions[kDimensions];
  for (uint8_t i = 0; i < kDimensions; ++i) {
    dimensions[i] = {
        loops.loopSize[i], loops.loopSrcStride[i], loops.loopDstStride[i],
        uint32_t(kConfig.loopLpSize == kConfig.unsetPad ? loops.loopLpSize[i] : kConfig.loopLpSize),
        uint32_t(kConfig.loopRpSize == kConfig.unsetPad ? loops.loopRpSize[i]
                                                        : kConfig.loopRpSize)};
  }
  cpu_model::LoadElements(dst.Operand(), src.Operand(), dimensions, kDimensions, sizeof(T),
                          kConfig.isNearestValueMode ? nullptr : &params.constantValue, site);
}

#endif

}  // namespace AscendC
