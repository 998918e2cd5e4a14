// The sizes and limits that kernels know by name.
#pragma once

#include "ascendc/language.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t BLOCK_CUBE = 16, DEFAULT_C0_SIZE = 32;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t MAX_REPEAT_TIMES = 255;
constexpr int32_t K_MAX_DIM = 8;
constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;

// Before the 950, the vendor's library keeps the end of the local buffer for itself.
constexpr uint32_t TOTAL_UB_SIZE = (__CCE_AICORE__ == 310   ? 248
                                    : __CCE_AICORE__ == 220 ? 192
                                                            : 256) *
                                   1024;
constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_UB_SIZE - (__CCE_AICORE__ == 310 ? 0 : TMP_UB_SIZE);
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;

#if __CCE_AICORE__ >= 220
constexpr uint32_t CACHE_LINE_SIZE = 64;
#endif
#if __CCE_AICORE__ == 310
constexpr uint32_t VECTOR_REG_WIDTH = 256, ONE_BLOCK_SIZE = 32;
#endif

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
// As on the device, these are 0 before the 950.
constexpr uint32_t GetUBSizeInBytes() { return __CCE_AICORE__ == 310 ? TOTAL_UB_SIZE : 0; }
constexpr uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }
constexpr uint32_t GetVecLen() { return __CCE_AICORE__ == 310 ? ONE_REPEAT_BYTE_SIZE : 0; }

}  // namespace AscendC
