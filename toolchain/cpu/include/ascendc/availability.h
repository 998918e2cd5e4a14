// Checks calls against availability_table.h. Several calls that an architecture lacks compile to
// nothing on the device, so the model refuses them instead.
#pragma once

#include "ascendc/language.h"

namespace cpu_model {

template <typename T>
inline constexpr Type kTypeOf = Type::kOther;
// clang-format off
template <> inline constexpr Type kTypeOf<int8_t> = Type::kInt8;
template <> inline constexpr Type kTypeOf<uint8_t> = Type::kUint8;
template <> inline constexpr Type kTypeOf<int16_t> = Type::kInt16;
template <> inline constexpr Type kTypeOf<uint16_t> = Type::kUint16;
template <> inline constexpr Type kTypeOf<int32_t> = Type::kInt32;
template <> inline constexpr Type kTypeOf<uint32_t> = Type::kUint32;
template <> inline constexpr Type kTypeOf<int64_t> = Type::kInt64;
template <> inline constexpr Type kTypeOf<uint64_t> = Type::kUint64;
template <> inline constexpr Type kTypeOf<half> = Type::kHalf;
template <> inline constexpr Type kTypeOf<bfloat16_t> = Type::kBfloat16;
template <> inline constexpr Type kTypeOf<float> = Type::kFloat;
template <> inline constexpr Type kTypeOf<double> = Type::kDouble;
template <> inline constexpr Type kTypeOf<AscendC::int4b_t> = Type::kInt4;
// clang-format on

inline constexpr bool kSinceM200 = __CCE_AICORE__ >= 200;
inline constexpr bool kSinceC220 = __CCE_AICORE__ >= 220;
inline constexpr bool kSinceC310 = __CCE_AICORE__ >= 310;
inline constexpr auto kArchitecture = Architecture(kSinceM200 + kSinceC220 + kSinceC310);

inline constexpr int32_t kEventIds = kSinceM200 ? 8 : 4;
inline constexpr int32_t kQueueEventIds = kSinceC310 ? 0 : kEventIds;
inline constexpr uint32_t kTensorsAtPosition = kSinceM200 ? 8 : 4;

// Makes an assertion wait until its template is used.
template <bool kHolds, typename... Use>
inline constexpr bool kWhenUsed = kHolds;

// The words of the table. A type's bit is its place in `Type`, and a mode's that in `Rounding`.
namespace table {

// clang-format off
enum : int64_t {
  i8 = 1, u8 = 2, i16 = 4, u16 = 8, i32 = 0x10, u32 = 0x20, i64 = 0x40, u64 = 0x80,
  f16 = 0x100, bf16 = 0x200, f32 = 0x400, f64 = 0x800, i4 = 0x1000, other = 0x2000, late = 0x4000,
  b8 = i8 + u8, b16 = i16 + u16 + f16 + bf16, b32 = i32 + u32 + f32, b64 = i64 + u64,
  integers = 0xff, reals = f16 + f32, any = 0x3fff,
  none = 1, rint = 2, floor = 4, ceil = 8, round = 0x10, trunc = 0x20, odd = 0x40, rounded = 0x3e,
};
// clang-format on

constexpr int64_t lacking(int64_t types) { return types << 16; }

template <typename T>
inline constexpr int64_t kBit = 1 << static_cast<int>(kTypeOf<T>);

// clang-format off
enum class Pair { Cast, ScalarCast, Axpy, MulAddDst, MulCast, AddReluCast, SubReluCast, AddDeqRelu, ExpSub };
// clang-format on

template <Pair kCall, int64_t kFrom, int64_t kTo>
inline constexpr int64_t kModes = 0;

}  // namespace table

// The 950 has 8-bit floats and complex types for many calls. The model only copies those.
template <int64_t kRow, typename T>
inline constexpr bool kIsNotModelled =
    !(kRow & table::kBit<T>) &&
    (kRow & table::lacking(table::kBit<T>) || (kSinceC310 && kTypeOf<T> == Type::kOther));

template <int64_t kRow, typename T>
inline constexpr bool kMayCompile =
    kRow & (table::kBit<T> | table::late) || kIsNotModelled<kRow, T>;

template <table::Pair kCall, typename From, typename To>
inline constexpr uint32_t kModesOf = table::kModes<kCall, table::kBit<From>, table::kBit<To>>;

template <table::Pair kCall, typename From, typename To>
inline constexpr bool kPairMayCompile =
    kModesOf<kCall, From, To> || kIsNotModelled<0, From> || kIsNotModelled<0, To>;

}  // namespace cpu_model

// A macro, since each function that a kernel instantiates takes a millisecond to compile.
#define CPU_MODEL_DECLARE_CALL(Name, isNotModelled, isKnown)                                   \
  static_assert(!(isNotModelled), "this call is not modelled for this type");                  \
  if constexpr (!(isKnown)) {                                                                  \
    cpu_model::Refuse("unsupported", "this architecture lacks this call for this type", site); \
  }                                                                                            \
  [[maybe_unused]] const cpu_model::Call call = {#Name, site, cpu_model::kArchitecture}

// These two declare `call` from `site`.
#define CPU_MODEL_BEGIN(Name, T)                                                       \
  static_assert(cpu_model::kMayCompile<cpu_model::table::Name, T>,                     \
                "this architecture has no " #Name " for this type");                   \
  CPU_MODEL_DECLARE_CALL(Name, (cpu_model::kIsNotModelled<cpu_model::table::Name, T>), \
                         cpu_model::table::Name& cpu_model::table::kBit<T>)

#define CPU_MODEL_BEGIN_PAIR(Name, From, To)                                                       \
  static_assert(cpu_model::kPairMayCompile<cpu_model::table::Pair::Name, From, To>,                \
                "this architecture has no " #Name " between these types");                         \
  CPU_MODEL_DECLARE_CALL(Name,                                                                     \
                         (cpu_model::kIsNotModelled<0, From> || cpu_model::kIsNotModelled<0, To>), \
                         cpu_model::kTypeOf<From> != cpu_model::Type::kOther &&                    \
                             cpu_model::kTypeOf<To> != cpu_model::Type::kOther)

// For a call without a type. `Use` is any template parameter of the caller.
#define CPU_MODEL_REQUIRE(Name, Use)                                       \
  static_assert(cpu_model::kWhenUsed < cpu_model::table::Name != 0, Use >, \
                "this architecture has no " #Name)

#if __CCE_AICORE__ == 100
#define CPU_MODEL_CELLS(c100, m200, c220, c310) 0 c100
#elif __CCE_AICORE__ == 200
#define CPU_MODEL_CELLS(c100, m200, c220, c310) 0 c100 m200
#elif __CCE_AICORE__ == 220
#define CPU_MODEL_CELLS(c100, m200, c220, c310) 0 c100 m200 c220
#else
#define CPU_MODEL_CELLS(c100, m200, c220, c310) 0 c100 m200 c220 c310
#endif
#define CPU_MODEL_CALL(Name, ...) constexpr int64_t Name = CPU_MODEL_CELLS(__VA_ARGS__);
#define CPU_MODEL_LIKE(Name, Other) constexpr int64_t Name = Other;
#define CPU_MODEL_PAIR(Name, from, to, ...) \
  template <>                               \
  inline constexpr int64_t kModes<Pair::Name, from, to> = CPU_MODEL_CELLS(__VA_ARGS__);
// With `...`, it never wins over a kernel's own function of that name.
#define CPU_MODEL_LACKS(Name, area)                                                          \
  template <typename... Use>                                                                 \
  void Name(...) {                                                                           \
    static_assert(cpu_model::kWhenUsed<false, Use...>, #Name ": " area " are not modelled"); \
  }

#include "ascendc/availability_table.h"

#undef CPU_MODEL_CELLS
#undef CPU_MODEL_CALL
#undef CPU_MODEL_LIKE
#undef CPU_MODEL_PAIR
#undef CPU_MODEL_LACKS
