// The order between the four pipes of one core.
//
// The model carries out each instruction at once. To see what the device could do otherwise, it
// keeps a vector clock for each pipe, and fails on two conflicting accesses that nothing orders.
#pragma once

#include <array>
#include <vector>

#include "model/fault.h"
#include "model/memory.h"
#include "model/order.h"

namespace cpu_model {

const char* NameOf(Pipe pipe);

class Pipes {
 public:
  void Issue(Pipe pipe);
  // The number of the instruction last issued to `pipe`.
  uint32_t Latest(Pipe pipe) const { return issued_[Index(pipe)]; }
  // Records an access of that instruction.
  void Touch(const Act& act, Range range, Access access);

  // What is complete when that instruction starts, counting all that the scalar unit has read.
  Clock BeforeLatest(Pipe pipe);
  // What is complete once `pipe` has finished its work so far.
  Clock Finish(Pipe pipe);
  void Await(Pipe pipe, const Clock& finished) { Join(known_[Index(pipe)], finished); }
  void DrainAll();
  void CheckAllAreIdle() const;

 private:
  struct Touched {
    Range range;
    Access access;
    uint32_t instruction;
    Act act;
  };

  void CheckOrder(const Touched& earlier, const Touched& later) const;

  // The scalar pipe is ordered within itself, so its count only moves when another awaits it.
  Clock issued_{1, 0, 0, 0};
  std::array<Clock, kPipes> known_{};
  std::vector<Touched> touched_;
};

}  // namespace cpu_model
