// Which bytes hold a value, and which calls left the others without one.
//
// Moving such bytes into or within the local buffer is no fault. Using them is.
#pragma once

#include <deque>
#include <optional>

#include "checked/observer.h"
#include "isa/core.h"
#include "isa/range_set.h"

namespace cpu_model {

class ValueChecker final : public Observer {
 public:
  // `unwritten` is the global memory that holds no values, which all cores share.
  explicit ValueChecker(RangeSet& unwritten) : unwritten_(unwritten) {}

  void OnLocalAccess(const CheckedCore& core, Range range, Access access) override;
  void OnGlobalAccess(const CheckedCore& core, const GlobalAccess& access) override;

  void Remove(Range local, const Instruction& cause) { Remove({local, cause, 0}); }
  std::vector<Gap> GapsIn(Range local) const;
  void Require(Range local) const;

 private:
  struct Loss {
    Range local;
    Instruction cause;
    uint64_t source;  // In global memory, if the cause is a load of what nothing had written.
  };

  void OnLoad(const CheckedCore& core, const GlobalAccess& load);
  void OnStore(const GlobalAccess& store);
  bool IsPaddedFlag(Range local) const;
  void Remove(const Loss& loss);
  // Null for bytes that nothing has touched, or whose loss is long past.
  const Loss* LossOf(Range gap) const;
  void ReportUse(Range operand, Range gap) const;

  RangeSet& unwritten_;
  RangeSet held_;                  // In the local buffer.
  std::deque<Loss> losses_;        // The latest first.
  std::optional<Loss> emptyLoad_;  // It brought no value at all, and nothing has touched it since.
};

}  // namespace cpu_model
