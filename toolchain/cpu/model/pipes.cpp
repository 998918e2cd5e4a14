#include "model/pipes.h"

#include <algorithm>

namespace cpu_model {
namespace {

constexpr size_t kScalar = Index(Pipe::kScalar);

std::string NameOf(Access access) { return access == Access::kWrite ? "write" : "read"; }

}  // namespace

const char* NameOf(Pipe pipe) {
  constexpr const char* kNames[kPipes] = {"S", "V", "MTE2", "MTE3"};
  return kNames[Index(pipe)];
}

// The scalar pipe issues everything, so what it has waited for precedes all later instructions.
void Pipes::Issue(Pipe pipe) {
  if (pipe == Pipe::kScalar) return;
  ++issued_[Index(pipe)];
  Join(known_[Index(pipe)], known_[kScalar]);
}

void Pipes::Touch(const Act& act, Range range, Access access) {
  Touched now{range, access, Latest(act.pipe), act};
  // The latest first: ordering this access after that one often orders it after the others too.
  for (auto earlier = touched_.rbegin(); earlier != touched_.rend(); ++earlier) {
    if (earlier->range.Overlaps(range)) CheckOrder(*earlier, now);
  }
  // Dropping what the new access stands in for keeps the list as short as the set of buffers.
  const auto isSuperseded = [&](const Touched& earlier) {
    const bool isAlike = earlier.act.pipe == act.pipe && earlier.access == access;
    if (isAlike && earlier.instruction == now.instruction && earlier.range.end == now.range.begin) {
      now.range.begin = earlier.range.begin;
      return true;
    }
    return range.Contains(earlier.range) && (isAlike || access == Access::kWrite);
  };
  touched_.erase(std::remove_if(touched_.begin(), touched_.end(), isSuperseded), touched_.end());
  touched_.push_back(now);
}

void Pipes::CheckOrder(const Touched& earlier, const Touched& later) const {
  if (earlier.access == Access::kRead && later.access == Access::kRead) return;
  const Pipe from = earlier.act.pipe, to = later.act.pipe;
  if (from == to && (to == Pipe::kScalar || earlier.instruction == later.instruction)) return;
  if (earlier.instruction <= known_[Index(to)][Index(from)]) return;
  const std::string first = NameOf(from), second = NameOf(to);
  Fail("pipe-race",
       "this " + NameOf(later.access) + " can overtake an earlier " + NameOf(earlier.access) +
           " of the same bytes; it needs " +
           (from == to ? "PipeBarrier<PIPE_" + first + ">" : "the event " + first + "_" + second),
       earlier.act);
}

Clock Pipes::BeforeLatest(Pipe pipe) {
  Clock finished = known_[Index(pipe)];
  finished[kScalar] = issued_[kScalar]++;
  return finished;
}

Clock Pipes::Finish(Pipe pipe) {
  Clock finished = known_[Index(pipe)];
  Join(finished, known_[kScalar]);
  finished[Index(pipe)] = issued_[Index(pipe)];
  if (pipe == Pipe::kScalar) ++issued_[kScalar];
  return finished;
}

void Pipes::DrainAll() {
  known_.fill(issued_);
  ++issued_[kScalar];
  touched_.clear();
}

void Pipes::CheckAllAreIdle() const {
  for (const Touched& touched : touched_) {
    const size_t pipe = Index(touched.act.pipe);
    if (pipe == kScalar || touched.instruction <= known_[kScalar][pipe]) continue;
    FailAt("not-drained",
           "this can still be running when the kernel returns into a fused one, where TPipe "
           "drains nothing; end with PipeBarrier<PIPE_ALL>",
           touched.act);
  }
}

}  // namespace cpu_model
