// The order between the four pipes of one core, as a vector clock for each.
#pragma once

#include "isa/clock.h"

namespace cpu_model {

class Pipes {
 public:
  // The scalar pipe issues everything, so what it has waited for precedes all later instructions.
  void Issue(Pipe pipe) {
    if (pipe == Pipe::kScalar) return;
    ++issued_[Index(pipe)];
    Join(known_[Index(pipe)], known_[kScalar]);
  }

  // The number of the instruction last issued to `pipe`.
  uint32_t Latest(Pipe pipe) const { return issued_[Index(pipe)]; }
  // All that has been issued, apart from scalar work that no other pipe has waited for.
  Clock Issued() const {
    Clock issued = issued_;
    --issued[kScalar];
    return issued;
  }
  // What is complete when the instruction last issued to `pipe` starts.
  const Clock& KnownTo(Pipe pipe) const { return known_[Index(pipe)]; }

  // The same, counting all that the scalar unit has read.
  Clock BeforeLatest(Pipe pipe) {
    Clock finished = known_[Index(pipe)];
    finished[kScalar] = issued_[kScalar]++;
    return finished;
  }

  // What is complete once `pipe` has finished its work so far.
  Clock Finish(Pipe pipe) {
    Clock finished = known_[Index(pipe)];
    Join(finished, known_[kScalar]);
    finished[Index(pipe)] = issued_[Index(pipe)];
    if (pipe == Pipe::kScalar) ++issued_[kScalar];
    return finished;
  }

  Clock FinishAll() {
    const Clock finished = issued_;
    ++issued_[kScalar];
    return finished;
  }

  void Await(Pipe pipe, const Clock& finished) { Join(known_[Index(pipe)], finished); }

 private:
  static constexpr size_t kScalar = Index(Pipe::kScalar);

  // The scalar pipe is ordered within itself, so its count only moves when another awaits it.
  Clock issued_{1, 0, 0, 0};
  std::array<Clock, kPipes> known_{};
};

}  // namespace cpu_model
