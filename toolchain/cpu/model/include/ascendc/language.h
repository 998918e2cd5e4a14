// The keywords, types and built-in functions that the device compiler provides.
#pragma once

#include "cpu_model/instructions.h"

#define __aicore__
#define __global__
#define __vector__
#define __sk__
#define __gm__
#define __ubuf__
#define GM_ADDR uint8_t*

namespace cpu_model {

template <Type kType>
struct ShortFloat {
  ShortFloat() = default;
  ShortFloat(float value) : bits(NarrowFloat(kType, value)) {}
  operator float() const { return WidenToFloat(kType, bits); }

  uint16_t bits;
};

template <int64_t (*kRead)()>
struct Register {
  operator int64_t() const { return kRead(); }
};

}  // namespace cpu_model

using half = cpu_model::ShortFloat<cpu_model::Type::kHalf>;
using bfloat16_t = cpu_model::ShortFloat<cpu_model::Type::kBfloat16>;

#if __CCE_AICORE__ == 310
// These can only be copied.
enum class hifloat8_t : uint8_t {};
enum class fp8_e4m3fn_t : uint8_t {};
enum class fp8_e5m2_t : uint8_t {};
enum class fp8_e8m0_t : uint8_t {};
#endif

#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define KERNEL_TASK_TYPE_DEFAULT(type) static_assert(true)

#if __CCE_AICORE__ == 220
// Nothing fuses kernels here, so a binding is only checked for naming what is declared.
template <auto kEntry, uint64_t kCapabilities, auto... kCopies>
inline constexpr bool kIsBinding = sizeof...(kCopies) >= 1 && sizeof...(kCopies) <= 4;
#define SK_BIND(...) static_assert(kIsBinding<__VA_ARGS__>, "an entry has one to four copies")
#endif

inline int64_t get_block_idx() { return cpu_model::BlockIndex(); }
inline int64_t get_block_num() { return cpu_model::BlockCount(); }
inline uint64_t get_para_base() { return cpu_model::FusedParameters(); }

// Variables to a kernel, so that it may also declare its own of these names.
inline constexpr cpu_model::Register<get_block_idx> block_idx;
inline constexpr cpu_model::Register<get_block_num> block_num;

namespace AscendC {

inline int64_t GetBlockIdx() { return cpu_model::BlockIndex(); }
inline int64_t GetBlockNum() { return cpu_model::BlockCount(); }
// Every launch is vector-only.
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetTaskRatio() { return 1; }

#if __CCE_AICORE__ != 100
inline void InitSocState() { cpu_model::ClearAtomic(); }
inline void Trap(cpu_model::Site site = cpu_model::Site::Here()) { cpu_model::Trap(site); }
#endif

}  // namespace AscendC
