// A place in one stream's work, which other streams and the host can wait for.
#pragma once

#include "hccl/runtime/stream.h"

namespace hccl_cpu {

class Event {
 public:
  // What a stream's wait does before the first record. It depends on how the event was made.
  enum class EarlyWait { kRefused, kWaits, kPasses };

  Event(bool ordersStreams, EarlyWait earlyWait)
      : ordersStreams_(ordersStreams), earlyWait_(earlyWait) {}

  void Record(Stream& stream);
  // Holds the stream until the latest record is reached or, after a reset, the next.
  void Hold(Stream& stream);
  void Reset();

  // Waits for the latest record, if any, as order for the host. False if the time ran out.
  bool Synchronize(double seconds = kForever);
  // What the stream of that record had met by then.
  std::optional<Error> Failure();
  // Throws unless that record is reached.
  double Time();
  bool HoldsAnyStream() const { return *heldStreams_ > 0; }

 private:
  struct Mark {
    bool Await(double seconds) {
      return reached.WaitUntil([&] { return time > 0; }, seconds);
    }

    std::atomic<double> time{0};  // When the stream reached it. The next two are set before.
    std::optional<Error> failure;
    VectorClock clock;
    EventCount reached;
  };

  void CheckOrdersStreams() const;
  std::shared_ptr<Mark> Latest();

  const bool ordersStreams_;
  const EarlyWait earlyWait_;
  const std::shared_ptr<std::atomic<uint32_t>> heldStreams_ =
      std::make_shared<std::atomic<uint32_t>>(0);
  std::mutex mutex_;
  std::shared_ptr<Mark> latest_;   // Null before the first record.
  std::shared_ptr<Mark> awaited_;  // What a stream would wait for. Null if new or reset.
  std::list<std::shared_ptr<Mark>> promised_;  // Awaited, and each for a record yet to come.

  // If the latest record is in a graph, which one, and the number of that record in it.
  std::weak_ptr<Graph> graph_;
  size_t recordInGraph_ = 0;
};

}  // namespace hccl_cpu
