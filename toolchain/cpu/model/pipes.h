// The order between the four pipes of one core.
//
// The model carries out each instruction at once. To see what the device could do otherwise, it
// keeps a vector clock for each pipe, and fails on two conflicting accesses that nothing orders.
#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "model/memory.h"

namespace cpu_model {

constexpr size_t kPipes = 4;

// For each pipe, how many of its instructions are known to be complete.
using Clock = std::array<uint64_t, kPipes>;

class Pipes {
 public:
  void Issue(Pipe pipe);
  // Records an access of the instruction last issued to `pipe`.
  void Touch(Pipe pipe, Range range, Access access, Site site);

  // What is complete once `pipe` has finished its work so far.
  Clock Finish(Pipe pipe);
  void Await(Pipe pipe, const Clock& finished);
  void DrainAll();

  void SetEvent(Event event, int32_t id, Site site);
  void WaitEvent(Event event, int32_t id, Site site);
  void CheckNoEventIsLeft() const;

 private:
  struct Touched {
    Range range;
    Access access;
    Pipe pipe;
    uint64_t instruction;
    Site site;
  };
  struct Signal {
    Clock finished;
    Site site;
  };

  void CheckOrder(const Touched& earlier, const Touched& later) const;

  // The scalar pipe is ordered within itself, so its count only moves when another awaits it.
  Clock issued_{1, 0, 0, 0};
  std::array<Clock, kPipes> known_{};
  std::vector<Touched> touched_;
  std::map<std::tuple<Pipe, Pipe, int32_t>, Signal> signals_;
};

}  // namespace cpu_model
