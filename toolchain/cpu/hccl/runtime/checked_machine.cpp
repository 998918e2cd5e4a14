#include "hccl/runtime/checked_machine.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "checked/machine.h"
#include "hccl/base/environment.h"
#include "hccl/runtime/findings.h"
#include "hccl/runtime/kernel_run.h"

namespace hccl_cpu {

struct CheckedLaunch::State {
  cpu_model::Launch launch;
  const LaunchOrigin origin;
  const int32_t device;
  VectorClock clock;  // What comes before it, and once it is over, itself too.

  // The machine's thread sets these.
  bool hasUnseenPeers = false;
  uint32_t step = 0;
  uint32_t queue = 0;
  std::optional<Error> failure{};
  std::atomic<bool> isOver{false};
  EventCount ended{};
};

namespace {

using LaunchState = std::shared_ptr<CheckedLaunch::State>;

class MachineThread {
 public:
  static MachineThread& Instance() {
    static auto* instance = new MachineThread;
    return *instance;
  }

  // Has the thread do something between two steps of the machine.
  void Post(std::function<void(MachineThread&)> request) {
    std::unique_lock lock(mutex_);
    requests_.push_back(std::move(request));
    lock.unlock();
    posted_.Notify();
  }

  void Start(const LaunchState& state) {
    running_.push_back(state);  // First, so that it ends too if anything below throws.
    if (!machine_) machine_.emplace(TheChip(), /*ranks=*/0, /*seed=*/0).output = stdout;
    state->queue = QueueFor(*state);
    state->step = state->launch.step = ++lastStep_;
    state->hasUnseenPeers = state->launch.hasUnseenPeers;
    for (uint32_t other = 0; other < queues_.size(); ++other) {
      const uint32_t known = queues_[other].KnownTo(state->clock);
      if (other != state->queue && known > 0) machine_->OrderAfter(state->queue, other, known);
    }
    ++queues_[state->queue].launches;
    machine_->Enqueue(state->queue, std::move(state->launch));
    stalledSince_ = Now();
  }

  void Stop(const LaunchState& state) {
    if (state->isOver) return;
    Reset({HCCL_E_RUNTIME,
           Format("the kernel was stopped with %s, which failed", state->origin.name)});
  }

  void Forget(Range range) {
    if (machine_) machine_->Forget(range);
  }

 private:
  // One of the machine's streams. It is none of the program's, since a stream may have several
  // launches under way, and a program may make any number of streams.
  struct Queue {
    uint32_t KnownTo(const VectorClock& clock) const {
      return clock[timeline] - std::min(clock[timeline], firstTick);
    }

    Timeline timeline = NewTimeline();
    uint64_t firstTick = HostClock()[timeline];
    int32_t device = -1;
    uint32_t launches = 0;
  };

  MachineThread() {
    std::thread([this] { Serve(); }).detach();
  }

  [[noreturn]] void Serve() {
    constexpr double kPollSeconds = 2e-4;  // The host and other processes write unannounced.
    for (;;) {
      const uint32_t count = posted_.Count();
      try {
        while (const auto request = TakeRequest()) request(*this);
        if (running_.empty()) {
          posted_.WaitAfter(count, kForever);
        } else if (!Advance()) {
          posted_.WaitAfter(count, kPollSeconds);
        }
      } catch (const std::exception&) {
        Reset(CaughtError());
      }
    }
  }

  // One at a time, so that one that throws does not take the others with it.
  std::function<void(MachineThread&)> TakeRequest() {
    const std::lock_guard lock(mutex_);
    if (requests_.empty()) return nullptr;
    auto request = std::move(requests_.front());
    requests_.pop_front();
    return request;
  }

  // One whose launches all come before this one anyway, so that it adds no order.
  uint32_t QueueFor(const CheckedLaunch::State& state) {
    for (uint32_t index = 0; index < queues_.size(); ++index) {
      const Queue& queue = queues_[index];
      if (queue.device == state.device && queue.KnownTo(state.clock) == queue.launches)
        return index;
    }
    if (idleQueues_.empty()) idleQueues_.emplace_back();
    queues_.push_back(idleQueues_.back());
    idleQueues_.pop_back();
    queues_.back().device = state.device;
    return machine_->AddStream(state.device);
  }

  // False if all blocks wait.
  bool Advance() {
    using Status = cpu_model::Machine::Status;
    const Status status = machine_->Advance();
    const bool isStalled = status == Status::kStalled;
    while (reported_ < machine_->Findings().size()) Blame(machine_->Findings()[reported_++]);
    running_.remove_if([&](const LaunchState& state) {
      const Queue& queue = queues_[state->queue];
      if (machine_->Finished(state->queue) < queue.launches) return false;
      state->clock.Set(queue.timeline, queue.firstTick + queue.launches);
      End(*state);
      return true;
    });
    // After a finding, blocks may wait for ever for an access that was skipped.
    if (firstFailure_ && (running_.empty() || isStalled || status == Status::kFailed)) {
      Reset(*firstFailure_);
      return true;
    }
    const bool hasMoved = std::exchange(progress_, machine_->Progress()) != machine_->Progress();
    if (!isStalled || hasMoved) stalledSince_ = Now();
    if (isStalled) WatchStall(Now() - stalledSince_);
    return !isStalled;
  }

  // A launch that is yet to come may end the stall. That is unlikely once the host waits too, and
  // all devices that share memory are part of it.
  void WatchStall(double seconds) {
    constexpr double kHopelessSeconds = 3;
    Devices present = 0, needed = 0;
    double limit = kForever;
    bool isHopeless = HostWait::IsAny();
    for (const LaunchState& state : running_) {
      present |= Only(state->device);
      needed |= state->origin.partners;
      limit = std::min(limit, state->origin.seconds);
      isHopeless &= !state->hasUnseenPeers;
    }
    if (seconds >= limit || (seconds >= kHopelessSeconds && isHopeless && !(needed & ~present))) {
      Error failure = Print(machine_->ExplainStall());
      if (seconds >= limit) failure.code = HCCL_E_TIMEOUT;
      Reset(failure);
    } else if (seconds >= kNoticeSeconds && announcedStall_ != stalledSince_) {
      announcedStall_ = stalledSince_;
      Report(Format("%s is still waiting, and HCCL_EXEC_TIMEOUT sets the limit: %s",
                    running_.front()->origin.name, machine_->ExplainStall().message.c_str()));
    }
  }

  void Blame(const cpu_model::Finding& finding) {
    const Error failure = Print(finding);
    if (!firstFailure_) firstFailure_ = failure;
    for (const LaunchState& state : running_) {
      for (const cpu_model::Instruction& party : finding.parties) {
        if (party.step == state->step && !state->failure) state->failure = failure;
      }
    }
  }

  bool IsRunning(uint32_t step) const {
    return std::any_of(running_.begin(), running_.end(),
                       [&](const LaunchState& state) { return state->step == step; });
  }

  Error Print(const cpu_model::Finding& finding) const {
    SourcePlace first;
    std::vector<std::string> details;
    std::optional<uint32_t> step;  // Of the first party whose launch is still running.
    for (const cpu_model::Instruction& party : finding.parties) {
      const SourcePlace place{party.site, party.code};
      if (details.empty()) first = place;
      if (!step || !IsRunning(*step)) step = party.step;
      details.push_back(Format("rank %u block %u pipe %s: %s%s", party.rank, party.block,
                               cpu_model::NameOf(party.pipe), party.what, place.At().c_str()));
    }
    for (const LaunchState& state : running_) {
      if (step && *step != state->step) continue;
      const SourcePlace launch{state->origin.site};
      if (!first.site.file && !first.code) first = launch;
      details.push_back(Format("entry: %s, launched%s on device %d", state->origin.name,
                               launch.At().c_str(), state->device));
    }
    return ReportFinding(first, finding.kind, finding.message, details);
  }

  // The launches that are left fail, and later ones get a new machine.
  void Reset(Error failure) {
    firstFailure_.reset();
    reported_ = 0;
    machine_.reset();
    for (const Queue& queue : std::exchange(queues_, {})) {
      idleQueues_.push_back({queue.timeline, queue.firstTick + queue.launches});
    }
    for (const LaunchState& state : std::exchange(running_, {})) {
      if (!state->failure) state->failure = failure;
      End(*state);
    }
  }

  static void End(CheckedLaunch::State& state) {
    state.isOver = true;
    state.ended.Notify();
  }

  std::mutex mutex_;
  std::list<std::function<void(MachineThread&)>> requests_;
  EventCount posted_;

  std::optional<cpu_model::Machine> machine_;
  std::vector<Queue> queues_;  // By the machine's number.
  // Those of earlier machines. Streams may still know their ticks, so the next ones count on.
  std::vector<Queue> idleQueues_;
  std::list<LaunchState> running_;
  size_t reported_ = 0;
  std::optional<Error> firstFailure_;
  uint32_t lastStep_ = 0;
  uint64_t progress_ = 0;
  double stalledSince_ = 0;
  double announcedStall_ = 0;
};

}  // namespace

CheckedLaunch::CheckedLaunch(cpu_model::Launch launch, const LaunchOrigin& origin, Stream& stream)
    : stream_(stream), state_(new State{std::move(launch), origin, stream.device, stream.clock}) {
  MachineThread::Instance().Post([state = state_](MachineThread& thread) { thread.Start(state); });
}

CheckedLaunch::~CheckedLaunch() {
  if (state_->isOver) return;
  MachineThread::Instance().Post([state = state_](MachineThread& thread) { thread.Stop(state); });
  state_->ended.WaitUntil([&] { return state_->isOver.load(); });
}

bool CheckedLaunch::Await(double seconds) {
  if (!state_->ended.WaitUntil([&] { return state_->isOver.load(); }, seconds)) return false;
  if (state_->failure) throw *state_->failure;
  stream_.clock.Join(state_->clock);
  return true;
}

void ForgetAccessesTo(Range range) {
  if (TheMachine().checks != Checks::kAll) return;
  MachineThread::Instance().Post([range](MachineThread& thread) { thread.Forget(range); });
}

}  // namespace hccl_cpu
