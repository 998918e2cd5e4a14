// What a rank tells its peers about a call, so that kernels start only once all agree on it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "hccl/base/environment.h"

namespace hccl_cpu {

constexpr uint32_t kMostRanks = 64;
using PerRank = std::array<uint64_t, kMostRanks>;

// A set of ranks, one bit each.
using Ranks = uint64_t;

// Plain data, since it lives in shared memory.
struct CallRecord {
  static constexpr uint32_t kNone = ~0u;  // Of an argument that the function lacks.

  CallRecord(const char* function, const char* dataType);

  // As a program would write it.
  std::string Text() const;
  // Whether the arguments that all ranks of a collective share are the same.
  bool Matches(const CallRecord& other) const;
  bool operator==(const CallRecord& other) const;

  char function[24] = {};
  char dataType[16] = {};
  uint64_t count = 0;  // 0 for the forms with a count for each rank.
  uint32_t reduceOp = kNone;
  uint32_t root = kNone;
  uint32_t peer = kNone;
  uint32_t emptyBefore = 0;  // Sends or receives with a count of 0 since the last other one.
  bool isDeterministic = false;
  bool isCaptured = false;
  bool canStartEarly = false;  // This record is all that the ranks must agree on.
};

// The rest of a call that has a count for each rank.
struct CallLists {
  PerRank sent{};  // In bytes.
  PerRank expected{};
  PerRank displacements{};  // In elements, where all ranks must give the same.
};

}  // namespace hccl_cpu
