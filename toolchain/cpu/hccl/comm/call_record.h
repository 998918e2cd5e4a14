// What a rank tells its peers about a call, so that kernels start only once all agree on it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "hccl/base/catalog.h"

namespace hccl_cpu {

constexpr uint32_t kMostRanks = 64;
using PerRank = std::array<uint64_t, kMostRanks>;

// A set of ranks, one bit each.
using Ranks = uint64_t;
constexpr Ranks Only(uint32_t rank) { return Ranks{1} << rank; }

// Plain data, since it lives in shared memory.
struct CallRecord {
  static constexpr uint32_t kNone = ~0u;  // Of an argument that the function lacks.

  CallRecord(const char* function, const Dtype* type);

  // As a program would write it.
  std::string Text() const;
  // Whether the arguments that all ranks of a collective share are the same.
  bool Matches(const CallRecord& other) const;

  char function[24] = {};
  char dataType[16] = {};
  uint64_t count = 0;  // 0 for the forms with a count for each rank.
  uint32_t reduceOp = kNone;
  uint32_t root = kNone;
  uint32_t peer = kNone;
  bool isDeterministic = false;
  // In bytes, for the forms with a count for each rank.
  PerRank sent{};
  PerRank expected{};
};

}  // namespace hccl_cpu
