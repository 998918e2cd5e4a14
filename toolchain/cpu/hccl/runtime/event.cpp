#include "hccl/runtime/event.h"

#include "hccl/runtime/graph.h"

namespace hccl_cpu {
namespace {

[[noreturn]] void RefuseInCapture() {
  Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
        "a capture takes only events from aclrtCreateEventExWithFlag");
}

}  // namespace

void Event::Record(Stream& stream) {
  const std::shared_ptr<Graph> graph = stream.Capture();
  if (graph && earlyWait_ != EarlyWait::kPasses) RefuseInCapture();
  const std::lock_guard lock(mutex_);
  graph_ = graph;
  if (graph) {
    recordInGraph_ = graph->AddRecord(stream);
    return;
  }
  if (promised_.empty()) promised_.push_back(awaited_ = std::make_shared<Mark>());
  latest_ = promised_.front();
  promised_.pop_front();
  stream.Enqueue([mark = latest_](Stream& running) {
    mark->failure = running.failure->Get();
    mark->clock = running.clock;
    mark->time = Now();
    mark->reached.Notify();
  });
}

void Event::Hold(Stream& stream) {
  CheckOrdersStreams();
  const std::lock_guard lock(mutex_);
  if (const auto graph = graph_.lock(); graph && graph->IsCapturing()) {
    return graph->AddWait(stream, recordInGraph_);
  }
  if (stream.Capture() && earlyWait_ != EarlyWait::kPasses) RefuseInCapture();
  if (!latest_ && earlyWait_ == EarlyWait::kPasses) return;
  if (stream.Capture()) {
    Throw(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
          "the stream is being captured, but the event was recorded outside the capture");
  }
  if (!latest_ && earlyWait_ == EarlyWait::kRefused) {
    Throw(ACL_ERROR_RT_PARAM_INVALID,
          "the event was never recorded; record it first, or create it with ACL_EVENT_SYNC");
  }
  if (!awaited_) promised_.push_back(awaited_ = std::make_shared<Mark>());
  ++*heldStreams_;
  stream.Enqueue([mark = awaited_, held = heldStreams_](Stream& running) {
    mark->Await(kForever);
    running.clock.Join(mark->clock);
    --*held;
    if (mark->failure) throw *mark->failure;
  });
}

void Event::Reset() {
  CheckOrdersStreams();
  const std::lock_guard lock(mutex_);
  awaited_ = nullptr;
}

bool Event::Synchronize(double seconds) {
  const std::shared_ptr<Mark> mark = Latest();
  if (!mark) return true;
  const HostWait wait;
  if (!mark->Await(seconds)) return false;
  HostHasAwaited(mark->clock);
  return true;
}

std::optional<Error> Event::Failure() {
  const std::shared_ptr<Mark> mark = Latest();
  return mark && mark->time > 0 ? mark->failure : std::nullopt;
}

double Event::Time() {
  const std::shared_ptr<Mark> mark = Latest();
  if (mark && mark->time > 0) return mark->time;
  Throw(ACL_ERROR_RT_PARAM_INVALID,
        "an event has not completed; record and synchronise both first");
}

void Event::CheckOrdersStreams() const {
  if (ordersStreams_) return;
  Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
        "the event only tells the time; create it with ACL_EVENT_SYNC to order streams");
}

std::shared_ptr<Event::Mark> Event::Latest() {
  const std::lock_guard lock(mutex_);
  if (const auto graph = graph_.lock(); graph && graph->IsCapturing()) {
    Throw(ACL_ERROR_RT_EVENT_CAPTURED, "the event is recorded in a capture, where nothing runs");
  }
  return latest_;
}

}  // namespace hccl_cpu
