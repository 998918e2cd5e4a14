// Ascend C's own type traits, which stand in for the standard library's.
#pragma once

#include "ascendc/language.h"

namespace AscendC {
namespace Std {

template <typename T, T kValue>
struct integral_constant {
  using value_type = T;
  using type = integral_constant;
  static constexpr T value = kValue;
  constexpr operator T() const { return kValue; }
  constexpr T operator()() const { return kValue; }
};

template <bool kValue>
using bool_constant = integral_constant<bool, kValue>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <size_t kValue>
using Int = integral_constant<size_t, kValue>;

// clang-format off
template <typename A, typename B> struct is_same : bool_constant<__is_same(A, B)> {};
template <typename A, typename B> inline constexpr bool is_same_v = __is_same(A, B);

template <typename Base, typename T> struct is_base_of : bool_constant<__is_base_of(Base, T)> {};
template <typename Base, typename T> inline constexpr bool is_base_of_v = __is_base_of(Base, T);

template <bool kHolds, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };
template <bool kHolds, typename T = void> using enable_if_t = typename enable_if<kHolds, T>::type;

template <bool kHolds, typename A, typename B> struct conditional { using type = A; };
template <typename A, typename B> struct conditional<false, A, B> { using type = B; };
template <bool kHolds, typename A, typename B>
using conditional_t = typename conditional<kHolds, A, B>::type;

#define CPU_MODEL_TRANSFORM(name, ...)                             \
  template <typename T> struct name { using type = __VA_ARGS__; }; \
  template <typename T> using name##_t = typename name<T>::type
#define CPU_MODEL_PREDICATE(name, ...)                               \
  template <typename T> struct name : bool_constant<__VA_ARGS__> {}; \
  template <typename T> inline constexpr bool name##_v = name<T>::value

CPU_MODEL_TRANSFORM(remove_const, T);
template <typename T> struct remove_const<const T> { using type = T; };
CPU_MODEL_TRANSFORM(remove_volatile, T);
template <typename T> struct remove_volatile<volatile T> { using type = T; };
CPU_MODEL_TRANSFORM(remove_cv, remove_const_t<remove_volatile_t<T>>);
CPU_MODEL_TRANSFORM(remove_reference, T);
template <typename T> struct remove_reference<T&> { using type = T; };
template <typename T> struct remove_reference<T&&> { using type = T; };
CPU_MODEL_TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<T>>);
CPU_MODEL_TRANSFORM(remove_pointer, T);
template <typename T> struct remove_pointer<T*> { using type = T; };
template <typename T> struct remove_pointer<T* const> { using type = T; };
CPU_MODEL_TRANSFORM(add_const, const T);
CPU_MODEL_TRANSFORM(add_volatile, volatile T);
CPU_MODEL_TRANSFORM(add_cv, const volatile T);
CPU_MODEL_TRANSFORM(add_pointer, remove_reference_t<T>*);
CPU_MODEL_TRANSFORM(add_lvalue_reference, T&);
CPU_MODEL_TRANSFORM(add_rvalue_reference, T&&);

template <typename T, typename... Set>
inline constexpr bool is_one_of_v = (__is_same(T, Set) || ...);

CPU_MODEL_PREDICATE(is_void, is_same_v<remove_cv_t<T>, void>);
CPU_MODEL_PREDICATE(is_const, !is_same_v<T, remove_const_t<T>>);
CPU_MODEL_PREDICATE(is_reference, !is_same_v<T, remove_reference_t<T>>);
CPU_MODEL_PREDICATE(is_pointer, !is_same_v<remove_cv_t<T>, remove_pointer_t<remove_cv_t<T>>>);
CPU_MODEL_PREDICATE(is_floating_point, is_one_of_v<remove_cv_t<T>, half, float, double, long double>);
CPU_MODEL_PREDICATE(is_integral, is_one_of_v<remove_cv_t<T>, bool, char, int8_t, uint8_t, int16_t,
    uint16_t, int32_t, uint32_t, long, unsigned long, long long, unsigned long long>);
CPU_MODEL_PREDICATE(is_array, false);
template <typename T> struct is_array<T[]> : true_type {};
template <typename T, size_t kCount> struct is_array<T[kCount]> : true_type {};
// clang-format on

#undef CPU_MODEL_TRANSFORM
#undef CPU_MODEL_PREDICATE

template <typename T>
T&& declval();

template <typename From, typename To, typename = void>
struct is_convertible : bool_constant<is_void_v<From> && is_void_v<To>> {};
template <typename From, typename To>
struct is_convertible<From, To, decltype(declval<void (*)(To)>()(declval<From>()))> : true_type {};
template <typename From, typename To>
inline constexpr bool is_convertible_v = is_convertible<From, To>::value;

template <typename... Items>
struct tuple {};

template <typename First, typename... Rest>
struct tuple<First, Rest...> {
  constexpr tuple() : first(), rest() {}
  constexpr tuple(const First& first, const Rest&... rest) : first(first), rest{rest...} {}

  First first;
  tuple<Rest...> rest;
};

template <typename Tuple>
struct tuple_size;
template <typename... Items>
struct tuple_size<tuple<Items...>> : Int<sizeof...(Items)> {};

template <typename... Items>
constexpr tuple<Items...> make_tuple(Items... items) {
  return {items...};
}

template <size_t kIndex, typename Tuple, size_t = tuple_size<remove_cvref_t<Tuple>>::value>
constexpr auto& get(Tuple&& items) {
  if constexpr (kIndex == 0) {
    return items.first;
  } else {
    return get<kIndex - 1>(items.rest);
  }
}

}  // namespace Std

// The older names.
template <typename A, typename B>
struct IsSameType : Std::is_same<A, B> {};

template <bool kHolds, typename A, typename B>
struct Conditional : Std::conditional<kHolds, A, B> {};

template <typename T, typename... Set>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Set...>;
}

// The element type of a tensor of T. The model has no TensorTrait, for which the two differ.
template <typename T>
using PrimT = T;

}  // namespace AscendC
