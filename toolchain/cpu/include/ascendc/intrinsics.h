// The 950 compiler's own copy instructions, which take pointers. A stride goes from start to start.
#pragma once

#include "ascendc/copy.h"

#if __CCE_AICORE__ == 310

namespace cpu_model {

inline int64_t GapAfter(uint64_t bytes, uint64_t stride, uint32_t runs, Site site) {
  if (runs < 2) return 0;
  if (stride < bytes) Refuse("unsupported", "a stride below the length is not modelled", site);
  return stride - bytes;
}

}  // namespace cpu_model

template <typename T>
void copy_gm_to_ubuf_align_v2(__ubuf__ T* dst, const __gm__ T* src, uint8_t /*sid*/, uint32_t runs,
                              uint32_t bytes, uint8_t left, uint8_t right, bool /*usesPadValue*/,
                              uint8_t /*cacheHint*/, uint64_t srcStride, uint32_t dstStride,
                              cpu_model::Site site = cpu_model::Site::Here()) {
  using namespace cpu_model;
  const uint64_t padded = ((left + right) * sizeof(T) + bytes + 31) / 32 * 32;
  const CopyShape shape{runs, bytes, GapAfter(bytes, srcStride, runs, site),
                        GapAfter(padded, dstStride, runs, site)};
  Load(LocalAt(reinterpret_cast<uint64_t>(dst)), reinterpret_cast<uint64_t>(src),
       {kArchitecture, sizeof(T), CopyKind::kInBytes, true}, shape, {left, right, nullptr}, site);
}

inline void copy_ubuf_to_gm_align_v2(const __gm__ void* dst, const __ubuf__ void* src,
                                     uint8_t /*sid*/, uint32_t runs, uint32_t bytes,
                                     uint8_t /*cacheHint*/, uint64_t dstStride, uint32_t srcStride,
                                     cpu_model::Site site = cpu_model::Site::Here()) {
  using namespace cpu_model;
  const CopyShape shape{runs, bytes, GapAfter((bytes + 31ul) / 32 * 32, srcStride, runs, site),
                        GapAfter(bytes, dstStride, runs, site)};
  Store(reinterpret_cast<uint64_t>(dst), LocalAt(reinterpret_cast<uint64_t>(src)),
        {kArchitecture, 1, CopyKind::kInBytes, true}, shape, site);
}

#endif
