// A collective call whose arguments have been checked, and how it gets carried out.
#pragma once

#include "hccl/operators/arguments.h"
#include "launch/vocabulary.h"

namespace hccl_cpu {

struct Collective {
  Collective(const char* function, const char* op, const Dtype& type)
      : function(function), op(op), kind(launch::OperatorNamed(op)), type(&type) {}

  bool Is(launch::Operator other) const { return kind == other; }
  bool Reduces() const { return reduceOp != CallRecord::kNone; }

  const char* function;
  const char* op;  // As the catalog names it.
  launch::Operator kind;
  const Dtype* type;
  uint64_t count = 0;  // 0 for the forms with a count for each rank.
  uint32_t reduceOp = CallRecord::kNone;
  uint32_t root = CallRecord::kNone;
  bool isCaptured = false;
  Buffer input;
  Buffer output;
  // Which part of the input goes to each rank, and where in the output each rank's part goes or is
  // reduced into. With these, any operator can be made of an all-to-all.
  Shares sent;
  Shares received;
  std::vector<uint64_t> countMatrix;
};

// Loads the kernels that the call needs on this chip, and queues it.
void EnqueueCollective(const Route& route, Collective&& call);

}  // namespace hccl_cpu
