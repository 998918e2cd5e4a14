// The scalar unit's cache of global memory: cleaning it, and going past it.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

namespace AscendC {

enum class CacheLine { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT { ALL, DDR, UB, SEQ };

template <typename T, CacheLine kLines>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, Site site = Site::Here()) {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceM200, kLines>,
                "this architecture cannot clean its cache");
  cpu_model::CleanCache(tensor.Operand(), kLines == CacheLine::ENTIRE_DATA_CACHE, site);
}

template <typename T, CacheLine kLines, DcciDst kTarget>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, Site site = Site::Here()) {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceC220, kLines>,
                "this architecture takes no DcciDst");
  if (kTarget != DcciDst::CACHELINE_UB) DataCacheCleanAndInvalid<T, kLines>(tensor, site);
}

template <typename T>
T ReadGmByPassDCache(__gm__ T* address, Site site = Site::Here()) {
  static_assert(cpu_model::kHasCacheBypass<T>, "this architecture has no bypass for this type");
  T value;
  cpu_model::ReadPastCache(&value, reinterpret_cast<uint64_t>(address), sizeof(T), site);
  return value;
}

template <typename T>
void WriteGmByPassDCache(__gm__ T* address, T value, Site site = Site::Here()) {
  static_assert(cpu_model::kHasCacheBypass<T>, "this architecture has no bypass for this type");
  cpu_model::WritePastCache(reinterpret_cast<uint64_t>(address), &value, sizeof(T), site);
}

// The model's scalar accesses are in order already.
template <MemDsbT kMemory>
void DataSyncBarrier() {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceC220, kMemory>,
                "this architecture has no DataSyncBarrier");
}

}  // namespace AscendC
