#include "hccl/runtime/stream.h"

#include <utility>

#include "hccl/base/handles.h"
#include "hccl/runtime/device.h"

namespace hccl_cpu {

Stream::Stream(int32_t device) : device(device), thread_([this] { Serve(); }) {}

Stream::~Stream() {
  isClosing_ = true;
  work_.Notify();
  thread_.join();
}

std::shared_ptr<Stream> Stream::Of(aclrtStream handle, int code) {
  if (!handle) return DefaultOf(CurrentDevice());
  if (auto stream = Handles<Stream>::Find(handle)) return stream;
  Throw(code, "the stream %p is destroyed, or was never created", handle);
}

std::shared_ptr<Stream> Stream::DefaultOf(int32_t device) {
  static std::mutex mutex;
  static auto& defaults = *new std::map<int32_t, aclrtStream>;
  const std::lock_guard lock(mutex);
  aclrtStream& handle = defaults[device];
  if (!handle) handle = Handles<Stream>::Add(std::make_shared<Stream>(device));
  return Of(handle);
}

void Stream::Enqueue(Task task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    ++queued_;
  }
  work_.Notify();
}

bool Stream::Drain(double seconds) {
  const uint64_t queued = queued_;
  return progress_.WaitUntil([&] { return finished_ >= queued; }, seconds);
}

std::optional<Error> Stream::Failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

std::optional<Error> Stream::TakeFailure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

void Stream::Serve() {
  for (;;) {
    work_.WaitUntil([&] { return finished_ < queued_ || isClosing_; });
    if (finished_ == queued_) return;
    RunFirstTask();
    ++finished_;
    progress_.Notify();
  }
}

void Stream::RunFirstTask() {
  std::unique_lock lock(mutex_);
  const Task task = std::move(tasks_.front());
  tasks_.pop_front();
  const bool isCancelled = failure_ && stopsOnFailure;
  lock.unlock();
  try {
    task(isCancelled);
  } catch (const std::exception&) {
    lock.lock();
    if (!failure_) failure_ = CaughtError();
    lock.unlock();
  }
}

}  // namespace hccl_cpu
