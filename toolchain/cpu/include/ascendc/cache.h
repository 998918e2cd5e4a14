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
  CPU_MODEL_REQUIRE(DataCacheCleanAndInvalid, T);
  cpu_model::CleanCache(tensor.Operand(), kLines == CacheLine::ENTIRE_DATA_CACHE, site);
}

template <typename T, CacheLine kLines, DcciDst kTarget>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, Site site = Site::Here()) {
  static_assert(cpu_model::kWhenUsed<cpu_model::kSinceC220, T>,
                "this architecture takes no DcciDst");
  if (kTarget != DcciDst::CACHELINE_UB) DataCacheCleanAndInvalid<T, kLines>(tensor, site);
}

template <typename T>
T ReadGmByPassDCache(__gm__ T* address, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(ReadGmByPassDCache, T);
  T value;
  cpu_model::ReadPastCache(&value, reinterpret_cast<uint64_t>(address), sizeof(T), site);
  return value;
}

template <typename T>
void WriteGmByPassDCache(__gm__ T* address, T value, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(WriteGmByPassDCache, T);
  cpu_model::WritePastCache(reinterpret_cast<uint64_t>(address), &value, sizeof(T), site);
}

// The model's scalar accesses are in order already.
template <MemDsbT, typename Use = void>
void DataSyncBarrier() {
  CPU_MODEL_REQUIRE(DataSyncBarrier, Use);
}

// These only change speed.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}

// Atomic calls go past the cache too, and return the old value.
#define CPU_MODEL_SCALAR_ATOMIC(Name, update)                            \
  template <typename T>                                                  \
  T Name(__gm__ T* address, T value, Site site = Site::Here()) {         \
    CPU_MODEL_BEGIN(Name, T);                                            \
    UpdateGlobal(call, cpu_model::Update::update, cpu_model::kTypeOf<T>, \
                 reinterpret_cast<uint64_t>(address), &value, nullptr);  \
    return value;                                                        \
  }

CPU_MODEL_SCALAR_ATOMIC(AtomicAdd, kAdd)
CPU_MODEL_SCALAR_ATOMIC(AtomicMax, kMax)
CPU_MODEL_SCALAR_ATOMIC(AtomicMin, kMin)
CPU_MODEL_SCALAR_ATOMIC(AtomicExch, kExchange)

template <typename T>
T AtomicCas(__gm__ T* address, T expected, T value, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(AtomicCas, T);
  UpdateGlobal(call, cpu_model::Update::kCompareAndSwap, cpu_model::kTypeOf<T>,
               reinterpret_cast<uint64_t>(address), &value, &expected);
  return value;
}

}  // namespace AscendC
