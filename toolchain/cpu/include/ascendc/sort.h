// Sorting and merging records by descending score.
#pragma once

#include "ascendc/repeats.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  MrgSort4Info() {}
  MrgSort4Info(const uint16_t* lengths, bool stops, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
                 const LocalTensor<T>& d)
      : src1(a), src2(b), src3(c), src4(d) {}

  LocalTensor<T> src1, src2, src3, src4;
};

// How many elements so many records take.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (cpu_model::kSinceC220 ? 8 / sizeof(T) : 8);
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t records) {
  return GetSortLen<T>(records);
}

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indices, int32_t repeats, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Sort32, T);
  SortRuns(call, dst.Operand(), cpu_model::Of(scores), cpu_model::Of(indices), repeats, false);
}

template <typename T, bool kSortsAll>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
          const LocalTensor<uint32_t>& indices, const LocalTensor<T>& work, int32_t repeats,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Sort, T);
  SortRuns(call, dst.Operand(), cpu_model::Of(scores), cpu_model::Of(indices), repeats, kSortsAll);
  if (kSortsAll) FinishRoutine(call, work.Operand(), repeats > 1 ? repeats * 256 : 0);
}

// From the 910B on, scores need no preparing.
template <typename T>
void Concat(LocalTensor<T>& prepared, const LocalTensor<T>& scores, const LocalTensor<T>& /*work*/,
            int32_t /*repeats*/, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Concat, T);
  prepared = scores;
}

// A repeat takes 32 records apart.
template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
             const LocalTensor<T>& sorted, int32_t repeats, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Extract, T);
  const uint32_t count = CheckRepeats(call, repeats) * 32;
  Rearrange(call, {scores.Operand(), {0, 0, 1}}, {sorted.Operand(), {0, 0, 8 / sizeof(T)}},
            {{1, 1, count}, sizeof(T)});
  FinishRoutine(call, {}, 0);
  Rearrange(call, {indices.Operand(), {0, 0, 1}}, {sorted.Operand(), {0, 0, 2}, 1},
            {{1, 1, count}, 4});
}

#define CPU_MODEL_MERGE(Name)                                                                  \
  template <typename T>                                                                        \
  void Name(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info, \
            Site site = Site::Here()) {                                                        \
    CPU_MODEL_BEGIN(Name, T);                                                                  \
    Merge(call, cpu_model::kTypeOf<T>, dst.Operand(),                                          \
          {{src.src1.Operand(), src.src2.Operand(), src.src3.Operand(), src.src4.Operand()},   \
           info.elementLengths,                                                                \
           info.validBit,                                                                      \
           info.ifExhaustedSuspension},                                                        \
          info.repeatTimes);                                                                   \
  }

CPU_MODEL_MERGE(MrgSort)
CPU_MODEL_MERGE(MrgSort4)

template <typename T, bool kStopsWhenOneEnds = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths,
             uint32_t* taken, uint16_t validBits, int32_t repeats, Site site = Site::Here()) {
  MrgSort(dst, src, MrgSort4Info(lengths, kStopsWhenOneEnds, validBits, repeats), site);
  for (uint32_t i = 0; kStopsWhenOneEnds && i < 4; ++i) taken[i] = cpu_model::MergedFrom(i);
}

template <typename Count>
void GetMrgSortResult(Count& first, Count& second, Count& third, Count& fourth) {
  first = cpu_model::MergedFrom(0);
  second = cpu_model::MergedFrom(1);
  third = cpu_model::MergedFrom(2);
  fourth = cpu_model::MergedFrom(3);
}

// Before the 910B, a record is a region proposal: eight elements, of which the fifth is the score.
template <typename T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
              Site site = Site::Here()) {
  CPU_MODEL_BEGIN(RpSort16, T);
  SortRuns(call, dst.Operand(), cpu_model::Of(src), {}, repeats, false);
}

template <typename T>
void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                    uint32_t field, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(ProposalConcat, T);
  Rearrange(call, {dst.Operand(), {0, 0, 8}, field}, {src.Operand(), {0, 0, 1}},
            {{1, 1, CheckRepeats(call, repeats) * 16}, sizeof(T)});
}

template <typename T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                     uint32_t field, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(ProposalExtract, T);
  Rearrange(call, {dst.Operand(), {0, 0, 1}}, {src.Operand(), {0, 0, 8}, field},
            {{1, 1, CheckRepeats(call, repeats) * 16}, sizeof(T)});
}

}  // namespace AscendC
