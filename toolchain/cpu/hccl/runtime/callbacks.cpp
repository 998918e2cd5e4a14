#include "hccl/runtime/callbacks.h"

#include <pthread.h>

#include <algorithm>

namespace hccl_cpu {
namespace {

struct Callback {
  uint64_t thread;
  aclrtCallback function;
  void* argument;
  std::atomic<bool> hasReturned{false};
};

struct Callbacks {
  std::mutex mutex;
  std::list<std::shared_ptr<Callback>> due;
  EventCount changes;
};

Callbacks& TheCallbacks() {
  static auto* callbacks = new Callbacks;
  return *callbacks;
}

std::shared_ptr<Callback> TakeDueCallback() {
  const std::lock_guard lock(TheCallbacks().mutex);
  auto& due = TheCallbacks().due;
  for (const std::shared_ptr<Callback>& candidate : due) {
    if (candidate->thread != pthread_self()) continue;
    const std::shared_ptr<Callback> taken = candidate;
    due.remove(taken);
    return taken;
  }
  return nullptr;
}

}  // namespace

// The function may wake any thread of the program, or wait for one, so it is order both ways.
void SubmitHostFunction(Stream& stream, aclrtHostFunc function, void* argument) {
  stream.Submit([=](Stream& running) {
    HostHasAwaited(running.clock);
    function(argument);
    running.clock.Join(HostClock());
  });
}

void Subscribe(uint64_t thread, Stream& stream) {
  const std::lock_guard lock(TheCallbacks().mutex);
  if (stream.subscriber) {
    Throw(ACL_ERROR_RT_STREAM_SUBSCRIBE, "a thread has subscribed to the stream already");
  }
  stream.subscriber = thread;
}

void Unsubscribe(uint64_t thread, Stream& stream) {
  const std::lock_guard lock(TheCallbacks().mutex);
  if (stream.subscriber != thread) {
    Throw(ACL_ERROR_RT_STREAM_SUBSCRIBE, "that thread has not subscribed to the stream");
  }
  stream.subscriber.reset();
}

void SubmitCallback(Stream& stream, aclrtCallback function, void* argument, bool blocks) {
  Callbacks& all = TheCallbacks();
  std::unique_lock lock(all.mutex);
  if (!stream.subscriber) {
    Throw(ACL_ERROR_RT_STREAM_NO_CB_REG,
          "no thread runs this stream's callbacks; call aclrtSubscribeReport first");
  }
  const uint64_t thread = *stream.subscriber;
  lock.unlock();
  stream.Submit([=, &all](Stream& running) {
    const std::shared_ptr<Callback> callback(new Callback{thread, function, argument});
    HostHasAwaited(running.clock);
    {
      const std::lock_guard dueLock(all.mutex);
      all.due.push_back(callback);
    }
    all.changes.Notify();
    if (!blocks) return;
    all.changes.WaitUntil([&] { return callback->hasReturned.load(); });
    running.clock.Join(HostClock());
  });
}

bool RunNextCallback(double seconds) {
  EventCount& changes = TheCallbacks().changes;
  std::shared_ptr<Callback> callback;
  if (!changes.WaitUntil([&] { return bool(callback = TakeDueCallback()); }, seconds)) return false;
  callback->function(callback->argument);
  callback->hasReturned = true;
  changes.Notify();
  return true;
}

}  // namespace hccl_cpu
