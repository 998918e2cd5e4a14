// Which types each architecture has for each call. Several calls that it lacks compile to nothing
// on the device, so the model refuses them instead.
#pragma once

#include "ascendc/language.h"

// Modes are arguments, which no static_assert can see. A constant one is refused while its call is
// optimised, and any other when it runs.
#define CPU_MODEL_INLINE __attribute__((always_inline)) inline
#define CPU_MODEL_REQUIRE(condition, Refusal, why)      \
  __attribute__((error(why))) void Refusal();           \
  const bool holds = (condition);                       \
  if (__builtin_constant_p(holds) && !holds) Refusal(); \
  if (!holds) cpu_model::Refuse("unsupported", why, site)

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
// clang-format on

template <typename T, typename... Set>
inline constexpr bool kIsOneOf = ((kTypeOf<T> == kTypeOf<Set>) || ...);

inline constexpr bool kSinceM200 = __CCE_AICORE__ >= 200;
inline constexpr bool kSinceC220 = __CCE_AICORE__ >= 220;
inline constexpr bool kSinceC310 = __CCE_AICORE__ >= 310;

// Makes an assertion wait until its template is used.
template <bool kHolds, auto kUse>
inline constexpr bool kWhenUsed = kHolds;

inline constexpr int32_t kEventIds = kSinceM200 ? 8 : 4;
inline constexpr int32_t kQueueEventIds = kSinceC310 ? 0 : kEventIds;
inline constexpr uint32_t kTensorsAtPosition = kSinceM200 ? 8 : 4;
inline constexpr bool kHasEmptyCopy = kSinceC220;
inline constexpr bool kHasEmptyVectorCall = kSinceC220 && !kSinceC310;
inline constexpr bool kHasSaturationFlag = kSinceC220 && !kSinceC310;

template <typename T>
inline constexpr bool kIsInteger = kTypeOf<T> <= Type::kUint64;

template <typename T>
inline constexpr bool kIsUnsigned = kIsOneOf<T, uint8_t, uint16_t, uint32_t, uint64_t>;

template <typename T>
inline constexpr bool kIsHalfOrFloat = kIsOneOf<T, half, float>;

template <typename T>
inline constexpr bool kHasCopy = sizeof(T) <= 8 && (kSinceC220 || !kIsOneOf<T, bfloat16_t>);

template <typename T>
inline constexpr bool kHasPaddedCopy = kSinceC220 && kHasCopy<T>;

template <typename T>
inline constexpr bool kHasMaskedCopy = kSinceC220 && kTypeOf<T> != Type::kOther;

template <typename T>
inline constexpr bool kHasMul =
    kIsOneOf<T, half, float, int32_t> || (kSinceM200 && kIsOneOf<T, int16_t>) ||
    (kSinceC310 && kIsOneOf<T, bfloat16_t, uint16_t, uint32_t, int64_t, uint64_t>);

// Sub, Max and Min too.
template <typename T>
inline constexpr bool kHasAdd = kHasMul<T> || (kSinceC310 && kIsOneOf<T, int8_t, uint8_t>);

template <typename T>
inline constexpr bool kHasMuls =
    kIsOneOf<T, half, float> || (kSinceM200 && kIsOneOf<T, int16_t, int32_t>) ||
    (kSinceC310 && kIsOneOf<T, bfloat16_t, int64_t, uint64_t>);

template <typename T>
inline constexpr bool kHasAdds = kHasMuls<T> || (kSinceC310 && kIsOneOf<T, int8_t, uint8_t>);

// Mins too.
template <typename T>
inline constexpr bool kHasMaxs = kSinceM200 && kHasAdds<T>;

template <typename T>
inline constexpr bool kHasLeakyRelu = kSinceM200 && kIsHalfOrFloat<T>;

template <typename T>
inline constexpr bool kHasRelu = kIsOneOf<T, half> || (kSinceM200 && kIsOneOf<T, float, int32_t>) ||
                                 (kSinceC310 && kIsOneOf<T, int64_t>);

template <typename T>
inline constexpr bool kHasAbs =
    kIsHalfOrFloat<T> || (kSinceC310 && kIsInteger<T> && !kIsUnsigned<T>);

template <typename T>
inline constexpr bool kHasShift =
    (kSinceC220 && kIsOneOf<T, int16_t, uint16_t, int32_t, uint32_t>) ||
    (kSinceC310 && kIsInteger<T>);

template <typename T>
inline constexpr bool kHasVecIndex = (kSinceM200 && kIsOneOf<T, int16_t, half, int32_t, float>) ||
                                     (kSinceC310 && kIsOneOf<T, int8_t, int64_t>);

template <typename T>
inline constexpr bool kHasReduceSum = kIsOneOf<T, half> || (kSinceM200 && kIsOneOf<T, float>) ||
                                      (kSinceC310 && kIsOneOf<T, int64_t, uint64_t>);

// ReduceMin too.
template <typename T>
inline constexpr bool kHasReduceMax =
    kHasReduceSum<T> || (kSinceC310 && kIsInteger<T> && sizeof(T) > 1);

template <typename T>
inline constexpr bool kHasDuplicate =
    kIsOneOf<T, int16_t, uint16_t, half, int32_t, uint32_t, float> ||
    (kSinceC220 && kIsOneOf<T, bfloat16_t>) ||
    (kSinceC310 && kIsOneOf<T, int8_t, uint8_t, int64_t, uint64_t>);

// Or and Not too.
template <typename T>
inline constexpr bool kHasAnd = kIsOneOf<T, int16_t, uint16_t> || (kSinceC310 && kIsInteger<T>);

template <typename T>
inline constexpr bool kHasSelect =
    kIsOneOf<T, half, float> || (kSinceC310 && (kIsInteger<T> || kIsOneOf<T, bfloat16_t>));

template <typename T>
inline constexpr bool kHasCompare = kHasSelect<T> || (kSinceC310 && kIsOneOf<T, double>);

template <typename T>
inline constexpr bool kHasEqual = kHasCompare<T> || (kSinceC220 && kIsOneOf<T, int32_t>);

template <typename T>
inline constexpr bool kHasCacheBypass = kSinceC220 && kIsInteger<T>;

// Min too.
template <typename T>
inline constexpr bool kHasAtomicMax =
    kSinceC220 && kIsOneOf<T, int8_t, int16_t, int32_t, half, bfloat16_t, float>;

template <typename T>
inline constexpr bool kHasAtomicAdd =
    kHasAtomicMax<T> || kIsOneOf<T, float> || (kSinceM200 && kIsOneOf<T, half, int16_t>);

constexpr const char* OnThisArchitecture(const char* c100, const char* m200, const char* c220,
                                         const char* c310) {
  return kSinceC310 ? c310 : kSinceC220 ? c220 : kSinceM200 ? m200 : c100;
}

// The letters of the rounding modes that a cast has; none if there is no such cast.
template <typename To, typename From>
constexpr const char* CastModes() {
  if (kIsOneOf<From, int8_t, uint8_t> && kIsOneOf<To, half>) return "N";
  if (kIsOneOf<From, half> && kIsOneOf<To, float>) return "N";
  if (kIsOneOf<From, half, float> && kIsOneOf<To, int32_t>) return "RFCAT";
  if (kIsOneOf<From, half> && kIsOneOf<To, int8_t, uint8_t>)
    return OnThisArchitecture("NFCAT", "NFCAT", "NRFCAT", "NRFCAT");
  if (kIsOneOf<From, float> && kIsOneOf<To, half>)
    return OnThisArchitecture("NO", "NO", "NRFCATO", "NRFCATO");
  if (kIsOneOf<From, int32_t> && kIsOneOf<To, float>)
    return OnThisArchitecture("N", "N", "NRFCAT", "RFCAT");
  if (kIsOneOf<From, half> && kIsOneOf<To, int16_t>)
    return OnThisArchitecture("", "R", "RFCAT", "RFCAT");
  if (!kSinceC220) return "";
  if (kIsOneOf<From, bfloat16_t> && kIsOneOf<To, float>) return "N";
  if (kIsOneOf<From, float> && kIsOneOf<To, bfloat16_t>) return "RFCAT";
  if (kIsOneOf<From, int32_t> && kIsOneOf<To, int64_t>) return "N";
  if (kIsOneOf<From, int64_t> && kIsOneOf<To, int32_t>) return "N";
  return "";
}

// As a set of bits, A's the lowest.
constexpr uint32_t LettersOf(const char* letters) {
  return *letters ? 1u << (*letters - 'A') | LettersOf(letters + 1) : 0;
}

}  // namespace cpu_model
