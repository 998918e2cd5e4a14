// What the device's loader needs of an entry that the host launches.
#pragma once

#include "base/transfer.h"

namespace hccl {

// The content of the section `.ascend.meta.<entry>`: the entry runs on vector cores only.
struct VectorKernelRecord {
  uint16_t type = 1;
  uint16_t valueBytes = 4;
  uint32_t value = 3;
};

// The capability with which an entry is bound to its copies.
constexpr uint64_t kFusesInAnyScheduleMode = 8;

// A bound copy gets the entry's argument block in global memory.
template <typename Args>
AICORE_INLINE Args LoadArgs(__gm__ Args* block) {
  const auto words = Global<uint64_t>(reinterpret_cast<Address>(block));
  uint64_t loaded[sizeof(Args) / sizeof(uint64_t)];
  for (uint32_t i = 0; i < sizeof(Args) / sizeof(uint64_t); ++i) loaded[i] = words.GetValue(i);
  Args args;
  __builtin_memcpy(&args, loaded, sizeof(Args));
  return args;
}

}  // namespace hccl

// A source is compiled once for its entries, and again for each copy, whose number is SK_FUNC_ID.
// The middle step expands that number before it is pasted.
#define BOUND_COPY(entry) BOUND_COPY_NUMBERED(entry, SK_FUNC_ID)
#define BOUND_COPY_NUMBERED(entry, number) BOUND_COPY_PASTED(entry, number)
#define BOUND_COPY_PASTED(entry, number) entry##_##number
