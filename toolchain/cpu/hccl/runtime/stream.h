// A queue of work that a thread of its own carries out in order.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "hccl/base/error.h"
#include "hccl/base/event_count.h"

namespace hccl_cpu {

class Stream {
 public:
  // `isCancelled`: earlier work failed, and the stream is set to stop then. It may throw.
  using Task = std::function<void(bool isCancelled)>;

  explicit Stream(int32_t device);
  // Finishes the work first.
  ~Stream();

  // Null stands for the default stream of the current device. Throws `code` for any other stranger.
  static std::shared_ptr<Stream> Of(aclrtStream handle, int code = ACL_ERROR_RT_STREAM_CONTEXT);
  static std::shared_ptr<Stream> DefaultOf(int32_t device);

  void Enqueue(Task task);
  // Waits for the work queued so far. False if the time ran out.
  bool Drain(double seconds = kForever);
  // The first since the last was taken.
  std::optional<Error> Failure();
  std::optional<Error> TakeFailure();

  const int32_t device;
  std::atomic<bool> stopsOnFailure{false};

 private:
  void Serve();
  void RunFirstTask();

  std::mutex mutex_;
  std::list<Task> tasks_;
  std::optional<Error> failure_;
  std::atomic<uint64_t> queued_{0};
  std::atomic<uint64_t> finished_{0};
  std::atomic<bool> isClosing_{false};
  EventCount work_;
  EventCount progress_;
  std::thread thread_;
};

}  // namespace hccl_cpu
