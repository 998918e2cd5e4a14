// The check for races between the pipes of one core.
//
// The model carries out each instruction at once. To see what the device could do otherwise, this
// reports two conflicting accesses that no event or barrier orders.
#pragma once

#include <vector>

#include "checked/observer.h"
#include "checked/pipes.h"

namespace cpu_model {

class PipeChecker final : public Observer {
 public:
  explicit PipeChecker(const Pipes& pipes) : pipes_(pipes) {}

  void OnLocalAccess(const CheckedCore& core, Range range, Access access) override;
  void OnGlobalAccess(const CheckedCore& core, const GlobalAccess& access) override;
  void OnAwait(const CheckedCore& core, Pipe pipe, const Clock& finished) override;

  void CheckAllAreIdle() const;

 private:
  struct Touched {
    Range range;
    Access access;
    uint32_t number;  // Of the instruction, within its pipe.
    Instruction by;
  };

  void Touch(const Instruction& by, Range range, Access access);
  // False after a report.
  bool CheckOrder(const Touched& earlier, const Touched& later) const;
  bool IsCompleteFor(Pipe pipe, const Touched& touched) const;

  const Pipes& pipes_;
  std::vector<Touched> touched_;
};

}  // namespace cpu_model
