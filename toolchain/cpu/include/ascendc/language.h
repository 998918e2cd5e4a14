// The keywords, types and built-in functions that the device compiler provides.
#pragma once

#include <stddef.h>

#include "cpu_model/instructions.h"
#include "cpu_model/short_float.h"

// Kernels often leave out all of their code unless these are defined.
#if __CCE_AICORE__ == 100
#define __DAV_C100__ 1
#elif __CCE_AICORE__ == 200
#define __DAV_M200__ 1
#elif __CCE_AICORE__ == 220
#define __DAV_C220_VEC__ 1
#define __DAV_VEC__ 1
#else
#define __DAV_C310__ 1
#define __DAV_C310_VEC__ 1
#define __DAV_VEC__ 1
#endif

#define __aicore__
#define __global__
#define __vector__
#define __sk__
#define __forceinline__ inline
// Forced inlining serves the device's small stack. Here it would only take ten times as long.
#define always_inline unused
// For the model's own calls that only hand on their arguments. Those then need no address, and so
// no calls of the hooks.
#define CPU_MODEL_INLINE inline __attribute__((__always_inline__))
#define __mix__(cubes, vectors) CPU_MODEL_MIX_##cubes##_##vectors
#define CPU_MODEL_MIX_0_1

#define CPU_MODEL_MIX_1_0 __cube__
#define CPU_MODEL_MIX_1_1 __cube__
#define CPU_MODEL_MIX_1_2 __cube__
#define __cube__ _Pragma("GCC error \"cube cores and mixed launches are not modelled\"")
#define __simd_vf__ _Pragma("GCC error \"register-level code is not modelled\"")
#define __simd_callee__ __simd_vf__
#define __VEC_SCOPE__ __simd_vf__
#define __simt_vf__ _Pragma("GCC error \"SIMT code is not modelled\"")
#define __simt_callee__ __simt_vf__

// Address spaces are distinct types on the device. Only clang can check that here.
// Unlike numbered address spaces, these two keep the hooks of cpu_model/pointer_hooks.h.
#if defined(__clang__) && !defined(CPU_MODEL_HOST_CODE)
#define __gm__ __attribute__((opencl_global))
#define __ubuf__ __attribute__((opencl_local))
#else
#define __gm__
#define __ubuf__
// An error for the device's compiler, which is a clang.
#pragma GCC diagnostic error "-Wnarrowing"
#endif
#define GM_ADDR __gm__ uint8_t*

namespace cpu_model {

template <int64_t (*kRead)()>
struct Register {
  operator int64_t() const { return kRead(); }
};

}  // namespace cpu_model

using half = cpu_model::Half;
using bfloat16_t = cpu_model::Bfloat16;
using float32_t = float;

#if __CCE_AICORE__ == 310
// These can only be copied.
enum class hifloat8_t : uint8_t {};
enum class fp8_e4m3fn_t : uint8_t {};
enum class fp8_e5m2_t : uint8_t {};
enum class fp8_e8m0_t : uint8_t {};
#endif

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

#if __CCE_AICORE__ == 220
// Nothing fuses kernels here, so a binding is only checked for naming what is declared.
template <auto kEntry, uint64_t kCapabilities, auto... kCopies>
inline constexpr bool kIsBinding = sizeof...(kCopies) >= 1 && sizeof...(kCopies) <= 4;
#define SK_BIND(...) static_assert(kIsBinding<__VA_ARGS__>, "an entry has one to four copies")
#endif

inline int64_t get_block_idx() { return cpu_model::BlockIndex(); }
inline int64_t get_block_num() { return cpu_model::BlockCount(); }
inline int64_t get_para_base() { return cpu_model::FusedParameters(); }

// Variables to a kernel, so that it may also declare its own of these names.
inline constexpr cpu_model::Register<get_block_idx> block_idx;
inline constexpr cpu_model::Register<get_block_num> block_num;

namespace AscendC {

inline int64_t GetBlockIdx() { return cpu_model::BlockIndex(); }
inline int64_t GetBlockNum() { return cpu_model::BlockCount(); }
// Every launch is vector-only.
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return GetTaskRatio(); }  // The older name.

// Two of these share a byte, and only Cast computes with them.
enum class int4b_t : uint8_t {};

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

}  // namespace AscendC

constexpr int32_t g_coreType = AscendC::AIV;
