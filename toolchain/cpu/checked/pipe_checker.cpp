#include "checked/pipe_checker.h"

#include <algorithm>

#include "checked/core.h"

namespace cpu_model {
namespace {

std::string NameOf(Access access) { return access == Access::kWrite ? "write" : "read"; }

}  // namespace

void PipeChecker::OnLocalAccess(const CheckedCore& core, Range range, Access access) {
  Touch(core.current, range, access);
}

void PipeChecker::OnGlobalAccess(const CheckedCore&, const GlobalAccess& access) {
  using Route = GlobalAccess::Route;
  if (access.route == Route::kWriteBack || access.route == Route::kAgent) return;
  Touch(access.by, access.range, access.access);
}

// What the scalar pipe knows to be complete precedes everything that it issues from now on.
void PipeChecker::OnAwait(const CheckedCore&, Pipe pipe, const Clock&) {
  if (pipe != Pipe::kScalar) return;
  const auto isOver = [&](const Touched& touched) { return IsCompleteFor(pipe, touched); };
  touched_.erase(std::remove_if(touched_.begin(), touched_.end(), isOver), touched_.end());
}

void PipeChecker::Touch(const Instruction& by, Range range, Access access) {
  Touched now{range, access, pipes_.Latest(by.pipe), by};
  // The latest first: ordering this access after that one often orders it after the others too.
  for (auto earlier = touched_.rbegin(); earlier != touched_.rend(); ++earlier) {
    if (earlier->range.Overlaps(range) && !CheckOrder(*earlier, now)) break;
  }
  // Dropping what the new access stands in for keeps the list as short as the set of buffers.
  const auto isSuperseded = [&](const Touched& earlier) {
    const bool isAlike = earlier.by.pipe == by.pipe && earlier.access == access;
    if (isAlike && earlier.number == now.number && earlier.range.end == now.range.begin) {
      now.range.begin = earlier.range.begin;
      return true;
    }
    return range.Contains(earlier.range) && (isAlike || access == Access::kWrite);
  };
  touched_.erase(std::remove_if(touched_.begin(), touched_.end(), isSuperseded), touched_.end());
  touched_.push_back(now);
}

bool PipeChecker::CheckOrder(const Touched& earlier, const Touched& later) const {
  if (earlier.access == Access::kRead && later.access == Access::kRead) return true;
  const Pipe from = earlier.by.pipe, to = later.by.pipe;
  if (from == to && (to == Pipe::kScalar || earlier.number == later.number)) return true;
  if (IsCompleteFor(to, earlier)) return true;
  const std::string first = NameOf(from), second = NameOf(to);
  Report("pipe-race",
         "this " + NameOf(later.access) + " can overtake an earlier " + NameOf(earlier.access) +
             " of the same bytes; it needs " +
             (from == to ? "PipeBarrier<PIPE_" + first + ">" : "the event " + first + "_" + second),
         earlier.by);
  return false;
}

bool PipeChecker::IsCompleteFor(Pipe pipe, const Touched& touched) const {
  return touched.number <= pipes_.KnownTo(pipe)[Index(touched.by.pipe)];
}

void PipeChecker::CheckAllAreIdle() const {
  for (const Touched& touched : touched_) {
    if (touched.by.pipe == Pipe::kScalar || IsCompleteFor(Pipe::kScalar, touched)) continue;
    return ReportAt("not-drained",
                    "this can still be running when the kernel returns into a fused one, where "
                    "TPipe drains nothing; end with PipeBarrier<PIPE_ALL>",
                    touched.by);
  }
}

}  // namespace cpu_model
