#include "hccl/runtime/stream.h"

#include <thread>
#include <utility>

#include "hccl/base/handles.h"
#include "hccl/runtime/graph.h"

namespace hccl_cpu {
namespace {

// Handing a small call to another thread and back costs more than the call. So where a program has
// been waiting for its work at once, the stream's thread is left asleep, for at most this long.
constexpr double kNapSeconds = 2e-3;

// The stream for whose thread the calling one has put off the wakeup.
thread_local aclrtStream unwoken = nullptr;

// A program's destructors may wait for a stream after those of the thread's own variables, which
// the fast core needs.
bool IsThreadEnding() {
  static thread_local bool isEnding = false;
  static thread_local const struct Watch {
    ~Watch() { isEnding = true; }
  } watch;
  return isEnding;
}

}  // namespace

HostWait::HostWait(const Stream* awaited) {
  ++count_;
  Stream::WakeUnlessItIs(awaited);
}

void Stream::WakeUnlessItIs(const Stream* kept) {
  const aclrtStream handle = std::exchange(unwoken, nullptr);
  if (!handle || (kept && kept->handle == handle)) return;
  if (const auto stream = Handles<Stream>::Find(handle)) stream->work_.Notify();
}

std::shared_ptr<Stream> Stream::Create(aclrtContext context, int32_t device) {
  const std::shared_ptr<Stream> stream(new Stream(context, device));
  std::thread([stream] { stream->Serve(); }).detach();
  stream->handle = Handles<Stream>::Add(stream);
  return stream;
}

void Stream::Destroy() {
  Synchronize();
  if (!isClosed_.exchange(true)) ReleaseTimeline(timeline_);
  Close();
}

// A device would have begun the work at once, and the vendor's samples count on that.
void Stream::Abandon() {
  constexpr double kPatienceSeconds = 1;
  if (Drain(kPatienceSeconds)) return Destroy();
  failure->Set({HCCL_E_RUNTIME, "the stream was destroyed by force"});
  isAbandoned_ = isClosed_ = true;
  Close();
}

void Stream::Close() {
  if (const std::shared_ptr<Graph> graph = Capture()) graph->Destroy();
  Handles<Stream>::Remove(handle);
  work_.Notify();
}

void Stream::Issue(Call call) {
  if (const std::shared_ptr<Graph> graph = Capture()) return graph->Add(*this, std::move(call));
  call(*this);
}

void Stream::Submit(Task task) {
  Issue([task = std::move(task)](Stream& target) {
    target.Enqueue([task](Stream& stream) {
      if (!stream.IsCancelled()) task(stream);
    });
  });
}

void Stream::Enqueue(Task task) {
  WakeUnlessItIs(this);
  VectorClock host = HostClock();
  std::unique_lock lock(mutex_);
  tasks_.push_back({std::move(task), std::move(host)});
  ++queued_;
  const bool putsOff = isNapping_ && expectsWaiter_;
  lock.unlock();
  putsOff ? void(unwoken = handle) : work_.Notify();
}

bool Stream::Drain(double seconds) {
  const uint64_t queued = queued_;
  const HostWait wait(this);
  if (seconds == kForever && finished_ < queued && !IsThreadEnding()) {
    expectsWaiter_ = true;
    while (RunNext(queued)) {
    }
  }
  if (finished_ < queued_) work_.Notify();
  return progress_.WaitUntil([&] { return finished_ >= queued; }, seconds);
}

bool Stream::Synchronize(double seconds) {
  if (!Drain(seconds)) return false;
  const std::lock_guard lock(mutex_);
  HostHasAwaited(finishedClock_);
  return true;
}

void Stream::Use(Accessor accessor, const Buffer& buffer, Access access) {
  accessor.timeline = timeline_;
  accessor.stream = handle;
  accessor.device = device;
  accessor.failure = failure;
  buffer.Use(accessor, clock, access);
}

VectorClock Stream::ClockBeforeTask() const {
  VectorClock before = clock;
  before.Set(timeline_, clock[timeline_] - 1);
  return before;
}

std::shared_ptr<Graph> Stream::Capture() {
  const std::lock_guard lock(mutex_);
  return capture_;
}

void Stream::SetCapture(std::shared_ptr<Graph> graph) {
  const std::lock_guard lock(mutex_);
  capture_.swap(graph);
}

void Stream::Serve() {
  for (uint64_t seen = 0;;) {
    const uint32_t count = work_.Count();
    if (RunNext(UINT64_MAX)) continue;
    std::unique_lock lock(mutex_);
    if (!tasks_.empty() && !isRunning_) continue;
    if (tasks_.empty() && isClosed_) return;
    const bool naps = isNapping_ = queued_ != seen;
    seen = queued_;
    lock.unlock();
    work_.WaitAfter(count, naps ? kNapSeconds : kForever);
  }
}

bool Stream::RunNext(uint64_t limit) {
  std::unique_lock lock(mutex_);
  if (isRunning_ || tasks_.empty() || finished_ >= limit) return false;
  isRunning_ = true;
  if (limit == UINT64_MAX && isNapping_) isNapping_ = expectsWaiter_ = false;
  {
    const Queued next = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    clock.Join(next.host);
    clock.Tick(timeline_);
    try {
      next.task(*this);
    } catch (const std::exception&) {
      failure->Set(CaughtError());
    }
  }
  lock.lock();
  finishedClock_ = clock;
  isRunning_ = false;
  ++finished_;
  lock.unlock();
  progress_.Notify();
  return true;
}

void ThrowIfFailed(const std::optional<Error>& failure) {
  if (!failure) return;
  throw Error(failure->code == HCCL_E_TIMEOUT ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT
                                              : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
              failure->what());
}

}  // namespace hccl_cpu
