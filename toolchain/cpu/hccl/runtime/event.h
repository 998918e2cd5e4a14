// A place in one stream's work, which other streams and the host can wait for.
#pragma once

#include <memory>
#include <mutex>

#include "hccl/runtime/stream.h"

namespace hccl_cpu {

class Event {
 public:
  void Record(Stream& stream);
  // Until its latest record is reached or, if it is new or reset, its next.
  void Hold(Stream& stream);
  void Reset();

  // These concern the latest record. An event without one counts as reached.
  bool IsReached();
  void Await();
  // Throws unless there is one, and it is reached.
  double Time();

 private:
  struct Mark {
    void Await() {
      reached.AwaitThat([&] { return time > 0; });
    }

    std::atomic<double> time{0};  // When the stream reached it.
    Bell reached;
  };

  std::shared_ptr<Mark> Latest();

  std::mutex mutex_;
  std::shared_ptr<Mark> latest_;                              // Null before the first record.
  std::shared_ptr<Mark> awaited_ = std::make_shared<Mark>();  // What a stream would wait for.
  bool isResetAfterNext_ = false;
};

}  // namespace hccl_cpu
