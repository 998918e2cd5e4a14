// The operator framework: kernel types, tiling data, tiling keys and workspaces.
#pragma once

#include "ascendc/language.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
};

#define KERNEL_TASK_TYPE_DEFAULT(type)                                             \
  static_assert(type == KERNEL_TYPE_AIV_ONLY || type == KERNEL_TYPE_MIX_AIV_1_0 || \
                    type == KERNEL_TYPE_AICORE,                                    \
                "cube cores and mixed launches are not modelled")
#define KERNEL_TASK_TYPE(key, type)                                                \
  static_assert(!TILING_KEY_IS(key) || type == KERNEL_TYPE_AIV_ONLY ||             \
                    type == KERNEL_TYPE_MIX_AIV_1_0 || type == KERNEL_TYPE_AICORE, \
                "cube cores and mixed launches are not modelled")

// The records with which a kernel tells the device's loader its type. The model ignores them.
enum FuncMetaType { F_TYPE_KTYPE = 1, F_TYPE_CROSS_CORE_SYNC, F_TYPE_MIX_TASK_RATION };
enum KernelType {
  K_TYPE_AICORE = 1,
  K_TYPE_AIC,
  K_TYPE_AIV,
  K_TYPE_MIX_AIC_MAIN,
  K_TYPE_MIX_AIV_MAIN,
};
struct BaseTlv {
  uint16_t type, len;
};
struct FunMetaKType {
  BaseTlv head;
  uint32_t ktype;
};
struct FunMetaMixCoreType {
  BaseTlv head;
  uint16_t taskRation0, taskRation1;
};
struct FunLevelKType {
  FunMetaKType ktypeMeta;
};
struct FunLevelMixCoreType {
  FunMetaKType ktypeMeta;
  FunMetaMixCoreType mixCoreType;
};

namespace cpu_model {

// The framework copies tiling data before the kernel starts, so no cache is involved.
template <typename Tiling>
Tiling ReadTiling(const __gm__ void* address, Site site = Site::Here()) {
  Tiling tiling;
  ReadPastCache(&tiling, reinterpret_cast<uint64_t>(address), sizeof(Tiling), site);
  return tiling;
}

}  // namespace cpu_model

// As for the device, a kernel is compiled once for each value of TILING_KEY_VAR.
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

#define REGISTER_TILING_DEFAULT(Tiling) using RegisteredTilingData [[maybe_unused]] = Tiling
#define REGISTER_TILING_FOR_TILINGKEY(condition, Tiling) static_assert(sizeof(Tiling) > 0)
#define REGISTER_NONE_TILING static_assert(true)

#define GET_TILING_DATA_WITH_STRUCT(Tiling, name, address) \
  [[maybe_unused]] Tiling name = cpu_model::ReadTiling<Tiling>(address)
#define GET_TILING_DATA(name, address) \
  GET_TILING_DATA_WITH_STRUCT(RegisteredTilingData, name, address)
#define GET_TILING_DATA_MEMBER(Tiling, member, name, address) \
  GET_TILING_DATA_WITH_STRUCT(Tiling, name##_owner, address); \
  auto& name = name##_owner.member

// What ORIG_DTYPE_<NAME> and FORMAT_<NAME> are compared with, in `#if` too.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_BF16 27
#define DT_INT4 29
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_FRACTAL_NZ 29

namespace AscendC {

// The framework skips its own part of the workspace before it calls the kernel.
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) { return workspace; }
inline void SetSysWorkspace(GM_ADDR) {}

}  // namespace AscendC
