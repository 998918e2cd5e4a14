// A queue of work that is carried out in order: by a thread of its own, or by one that waits for
// it.
#pragma once

#include <functional>
#include <list>

#include "hccl/base/event_count.h"
#include "hccl/runtime/memory.h"

namespace hccl_cpu {

class Graph;
class Stream;

// Exists while a thread of the program waits for a stream or an event.
class HostWait {
 public:
  // First starts the work that the thread has queued on any stream but `awaited`.
  explicit HostWait(const Stream* awaited = nullptr);
  ~HostWait() { --count_; }
  HostWait(const HostWait&) = delete;

  static bool IsAny() { return count_ > 0; }

 private:
  static inline std::atomic<uint32_t> count_{0};
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  // A task is given the stream that runs it, and may throw.
  using Task = std::function<void(Stream&)>;
  // What a call does to a stream when it is made, and again in each replay if it is captured.
  using Call = std::function<void(Stream&)>;

  static std::shared_ptr<Stream> Create(aclrtContext context, int32_t device);
  // Waits for the work first.
  void Destroy();
  // Waits only briefly, and then cancels the work that has not begun.
  void Abandon();

  void Issue(Call call);
  // Issues the queueing of a task that is skipped if the stream is cancelled by then.
  void Submit(Task task);
  // For use within a `Call`.
  void Enqueue(Task task);

  // Waits for the work queued so far, but does not count as order. False if the time ran out.
  bool Drain(double seconds = kForever);
  // The same as the program's own wait: what the host does next comes after that work.
  bool Synchronize(double seconds = kForever);

  // These four are for the running task. It is cancelled if the stream is abandoned, or has failed
  // and is set to stop then.
  bool IsCancelled() const { return isAbandoned_ || (stopsOnFailure && failure->Get()); }
  void Use(Accessor accessor, const Buffer& buffer, Access access);
  VectorClock clock;
  VectorClock ClockBeforeTask() const;

  std::shared_ptr<Graph> Capture();
  void SetCapture(std::shared_ptr<Graph> graph);

  const aclrtContext context;
  const int32_t device;
  aclrtStream handle = nullptr;
  const std::shared_ptr<FirstError> failure = std::make_shared<FirstError>();
  std::atomic<bool> stopsOnFailure{false};
  std::optional<uint64_t> subscriber;  // The thread that runs its callbacks, under their lock.

 private:
  friend class HostWait;
  struct Queued {
    Task task;
    VectorClock host;  // At the call.
  };

  Stream(aclrtContext context, int32_t device) : context(context), device(device) {}
  // Makes up for a wakeup that this thread has put off.
  static void WakeUnlessItIs(const Stream* kept);
  void Close();
  void Serve();
  // False if that many tasks are over, none is queued, or another thread is running one.
  bool RunNext(uint64_t limit);

  const Timeline timeline_ = NewTimeline();
  std::mutex mutex_;
  std::list<Queued> tasks_;
  std::shared_ptr<Graph> capture_;
  VectorClock finishedClock_;
  bool isRunning_ = false;
  bool isNapping_ = false;  // Its thread will soon look for work without being woken.
  std::atomic<bool> expectsWaiter_{false};
  std::atomic<bool> isAbandoned_{false};
  std::atomic<bool> isClosed_{false};
  std::atomic<uint64_t> queued_{0};
  std::atomic<uint64_t> finished_{0};
  EventCount work_;
  EventCount progress_;
};

// Throws a failure of queued work as the synchronising functions return it.
void ThrowIfFailed(const std::optional<Error>& failure);

}  // namespace hccl_cpu
