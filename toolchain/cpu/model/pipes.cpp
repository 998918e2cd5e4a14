#include "model/pipes.h"

#include <algorithm>

#include "model/fault.h"

namespace cpu_model {
namespace {

constexpr size_t Index(Pipe pipe) { return static_cast<size_t>(pipe); }
constexpr size_t kScalar = Index(Pipe::kScalar);

std::string Name(Pipe pipe) {
  constexpr const char* kNames[kPipes] = {"S", "V", "MTE2", "MTE3"};
  return kNames[Index(pipe)];
}

std::string Name(Event event, int32_t id) {
  return "event " + Name(event.from) + "_" + Name(event.to) + " " + std::to_string(id);
}

std::string Name(Access access) { return access == Access::kWrite ? "write" : "read"; }

void Join(Clock& clock, const Clock& other) {
  for (size_t i = 0; i < kPipes; ++i) clock[i] = std::max(clock[i], other[i]);
}

}  // namespace

// The scalar pipe issues everything, so what it has waited for precedes all later instructions.
void Pipes::Issue(Pipe pipe) {
  if (pipe == Pipe::kScalar) return;
  ++issued_[Index(pipe)];
  Join(known_[Index(pipe)], known_[kScalar]);
}

void Pipes::Touch(Pipe pipe, Range range, Access access, Site site) {
  Touched now{range, access, pipe, issued_[Index(pipe)], site};
  // Dropping what the new access stands in for keeps the list as short as the set of buffers.
  const auto isSuperseded = [&](const Touched& earlier) {
    if (earlier.range.Overlaps(range)) CheckOrder(earlier, now);
    const bool isAlike = earlier.pipe == pipe && earlier.access == access;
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
  const bool isSamePipe = earlier.pipe == later.pipe;
  if (isSamePipe && (later.pipe == Pipe::kScalar || earlier.instruction == later.instruction)) {
    return;
  }
  if (earlier.instruction <= known_[Index(later.pipe)][Index(earlier.pipe)]) return;
  Fail("pipe-race", later.site,
       "this " + Name(later.pipe) + " " + Name(later.access) + " can overtake the " +
           Name(earlier.pipe) + " " + Name(earlier.access) + " at " + Describe(earlier.site) +
           "; it needs " +
           (isSamePipe ? "PipeBarrier<PIPE_" + Name(later.pipe) + ">"
                       : "the event " + Name(earlier.pipe) + "_" + Name(later.pipe)));
}

Clock Pipes::Finish(Pipe pipe) {
  Clock finished = known_[Index(pipe)];
  Join(finished, known_[kScalar]);
  finished[Index(pipe)] = issued_[Index(pipe)];
  if (pipe == Pipe::kScalar) ++issued_[kScalar];
  return finished;
}

void Pipes::Await(Pipe pipe, const Clock& finished) { Join(known_[Index(pipe)], finished); }

void Pipes::DrainAll() {
  known_.fill(issued_);
  ++issued_[kScalar];
  touched_.clear();
}

void Pipes::SetEvent(Event event, int32_t id, Site site) {
  const auto [signal, isNew] =
      signals_.try_emplace({event.from, event.to, id}, Signal{Finish(event.from), site});
  if (!isNew) {
    Fail("event-set-twice", site,
         Name(event, id) + " is still set from " + Describe(signal->second.site));
  }
}

void Pipes::WaitEvent(Event event, int32_t id, Site site) {
  const auto signal = signals_.find({event.from, event.to, id});
  if (signal == signals_.end()) Fail("event-never-set", site, "waits for " + Name(event, id));
  Await(event.to, signal->second.finished);
  signals_.erase(signal);
}

void Pipes::CheckNoEventIsLeft() const {
  if (signals_.empty()) return;
  const auto& [key, signal] = *signals_.begin();
  const auto [from, to, id] = key;
  Fail("event-left-over", signal.site, Name({from, to}, id) + " is still set when the block ends");
}

}  // namespace cpu_model
