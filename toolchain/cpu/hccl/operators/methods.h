// The ways to carry out a collective: by its own kernel, or out of others where the chip has none.
#pragma once

#include "hccl/operators/collective.h"
#include "hccl/operators/session.h"

namespace hccl_cpu {

// Memory that kernels may use for the length of one call.
struct Scratch {
  explicit Scratch(uint64_t bytes)
      : memory(new uint8_t[bytes]), whole(Range::At(memory.get(), bytes)) {}
  ~Scratch() { ForgetAccessesTo(whole); }

  const std::unique_ptr<uint8_t[]> memory;
  const Range whole;
};

struct Plan {
  void (*method)(Session& session, const Collective& call, const Plan& plan);
  Kernel kernel;
  Kernel elementwise = {};  // For folding. Without one, the host loops.
};

void LaunchOwnKernel(Session& session, const Collective& call, const Plan& plan);

// With a reduce or all-reduce kernel, once for each rank that gets a result.
void ReduceForEachRank(Session& session, const Collective& call, const Plan& plan);

// These three take an all-to-all-V kernel. Folding reduces in rank order, as the kernels do.
void ExchangeShares(Session& session, const Collective& call, const Plan& plan);
void FoldShares(Session& session, const Collective& call, const Plan& plan);
void FoldPartsThenCollect(Session& session, const Collective& call, const Plan& plan);

}  // namespace hccl_cpu
