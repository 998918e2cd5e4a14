// Reductions: of all elements, of each repeat, of each 32-byte block and of each pair.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

enum class ReduceType : uint8_t {
  SUM = uint8_t(cpu_model::Operation::kAdd),
  MAX = uint8_t(cpu_model::Operation::kMax),
  MIN = uint8_t(cpu_model::Operation::kMin),
};

// In the order of cpu_model::Results.
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX,
};

template <typename T, bool kSetsMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               int32_t count, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(ReduceSum, T);
  ReduceAll(call, cpu_model::Operation::kAdd, false, dst.Operand(), cpu_model::Of(src),
            work.Operand(), cpu_model::First(count, kSetsMask));
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               cpu_model::Mask mask, int32_t repeats, int32_t srcRepStride,
               Site site = Site::Here()) {
  CPU_MODEL_BEGIN(ReduceSum, T);
  ReduceAll(call, cpu_model::Operation::kAdd, false, dst.Operand(),
            cpu_model::Of(src, 1, srcRepStride), work.Operand(), mask.Repeated(repeats));
}

#define CPU_MODEL_REDUCE_TO_EXTREME(Name, operation)                                               \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,      \
            int32_t count, bool withIndex = false, Site site = Site::Here()) {                     \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    ReduceAll(call, cpu_model::Operation::operation, withIndex, dst.Operand(), cpu_model::Of(src), \
              work.Operand(), {count});                                                            \
  }                                                                                                \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,      \
            cpu_model::Mask mask, int32_t repeats, int32_t srcRepStride, bool withIndex = false,   \
            Site site = Site::Here()) {                                                            \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    ReduceAll(call, cpu_model::Operation::operation, withIndex, dst.Operand(),                     \
              cpu_model::Of(src, 1, srcRepStride), work.Operand(), mask.Repeated(repeats));        \
  }

CPU_MODEL_REDUCE_TO_EXTREME(ReduceMax, kMax)
CPU_MODEL_REDUCE_TO_EXTREME(ReduceMin, kMin)

// The calls below differ in their template parameters, and in whether the mask comes first.
#define CPU_MODEL_MASK_FIRST cpu_model::Mask mask, int32_t repeats
#define CPU_MODEL_REPEATS_FIRST int32_t repeats, cpu_model::Mask mask
#define CPU_MODEL_REDUCE_GROUPS(Name, type, group, extent, ...)                                 \
  template <__VA_ARGS__>                                                                        \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, extent, int32_t dstRepStride, \
            int32_t srcBlkStride, int32_t srcRepStride,                                         \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, Site site = Site::Here()) {     \
    CPU_MODEL_BEGIN(Name, T);                                                                   \
    ReduceGroups(call, cpu_model::Operation(type), cpu_model::Group::group,                     \
                 cpu_model::Results(order), cpu_model::Of(dst, 1, dstRepStride),                \
                 cpu_model::Of(src, srcBlkStride, srcRepStride),                                \
                 mask.Repeated(repeats, kSetsMask));                                            \
  }
#define CPU_MODEL_REDUCTION(Name, group)                                                          \
  CPU_MODEL_REDUCE_GROUPS(Name, kType, group, CPU_MODEL_MASK_FIRST, ReduceType kType, typename U, \
                          typename T, bool kSetsMask = true)
#define CPU_MODEL_OLDER_REDUCTION(Name, type, group, extent)                             \
  CPU_MODEL_REDUCE_GROUPS(Name, ReduceType::type, group, CPU_MODEL_##extent, typename T, \
                          bool kSetsMask = true, typename U)

CPU_MODEL_REDUCTION(ReduceRepeat, kRepeat)
CPU_MODEL_REDUCTION(ReduceDataBlock, kUnit)
CPU_MODEL_REDUCTION(ReducePairElem, kPair)
CPU_MODEL_OLDER_REDUCTION(WholeReduceSum, SUM, kRepeat, MASK_FIRST)
CPU_MODEL_OLDER_REDUCTION(WholeReduceMax, MAX, kRepeat, MASK_FIRST)
CPU_MODEL_OLDER_REDUCTION(WholeReduceMin, MIN, kRepeat, MASK_FIRST)
CPU_MODEL_OLDER_REDUCTION(BlockReduceSum, SUM, kUnit, REPEATS_FIRST)
CPU_MODEL_OLDER_REDUCTION(BlockReduceMax, MAX, kUnit, REPEATS_FIRST)
CPU_MODEL_OLDER_REDUCTION(BlockReduceMin, MIN, kUnit, REPEATS_FIRST)
CPU_MODEL_OLDER_REDUCTION(PairReduceSum, SUM, kPair, REPEATS_FIRST)

template <typename T, bool kSetsMask = true, typename U>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeats,
                     int32_t mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                     int32_t dstRepStride, int32_t srcRepStride, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(RepeatReduceSum, T);
  ReduceGroups(call, cpu_model::Operation::kAdd, cpu_model::Group::kRepeat, {},
               cpu_model::Of(dst, 1, dstRepStride), cpu_model::Of(src, srcBlkStride, srcRepStride),
               cpu_model::Mask(mask).Repeated(repeats, kSetsMask));
}

template <typename T>
T GetReduceRepeatSumSpr(Site site = Site::Here()) {
  CPU_MODEL_BEGIN(GetReduceRepeatSumSpr, T);
  T sum;
  cpu_model::ReadReduced(true, &sum, sizeof(T));
  return sum;
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(GetReduceRepeatMaxMinSpr, T);
  T results[2];
  cpu_model::ReadReduced(false, results, sizeof(results));
  index = results[1];
  value = results[0];
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value) {
  GetReduceRepeatMaxMinSpr(value, value);
}

// The older names.
template <typename T>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

template <typename T, typename... Index>
void GetReduceMaxMinCount(T& value, Index&... index) {
  GetReduceRepeatMaxMinSpr(value, index...);
}

}  // namespace AscendC
