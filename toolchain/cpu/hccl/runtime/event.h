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
  // Returns the failure that its stream had met by then, and not yet reported.
  std::optional<Error> Await();
  // Throws unless there is one, and it is reached.
  double Time();

 private:
  struct Mark {
    std::optional<Error> Await() {
      reached.WaitUntil([&] { return time > 0; });
      return failure;
    }

    std::atomic<double> time{0};  // When the stream reached it.
    std::optional<Error> failure;
    EventCount reached;
  };

  std::shared_ptr<Mark> Latest();

  std::mutex mutex_;
  std::shared_ptr<Mark> latest_;   // Null before the first record.
  std::shared_ptr<Mark> awaited_;  // What a stream would wait for. Null if new or reset.
  std::list<std::shared_ptr<Mark>> promised_;  // Awaited, and each for a record yet to come.
};

}  // namespace hccl_cpu
