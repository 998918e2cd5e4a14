#include "hccl/runtime/event.h"

namespace hccl_cpu {

void Event::Record(Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (promised_.empty()) promised_.push_back(awaited_ = std::make_shared<Mark>());
  latest_ = promised_.front();
  promised_.pop_front();
  stream.Enqueue([mark = latest_, &stream](bool) {
    mark->failure = stream.Failure();
    mark->time = Now();
    mark->reached.Notify();
  });
}

void Event::Hold(Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (!awaited_) promised_.push_back(awaited_ = std::make_shared<Mark>());
  stream.Enqueue([mark = awaited_](bool) {
    if (const std::optional<Error> failure = mark->Await()) throw *failure;
  });
}

void Event::Reset() {
  const std::lock_guard lock(mutex_);
  awaited_ = nullptr;
}

bool Event::IsReached() {
  const std::shared_ptr<Mark> mark = Latest();
  return !mark || mark->time > 0;
}

std::optional<Error> Event::Await() {
  const std::shared_ptr<Mark> mark = Latest();
  return mark ? mark->Await() : std::nullopt;
}

double Event::Time() {
  const std::shared_ptr<Mark> mark = Latest();
  if (mark && mark->time > 0) return mark->time;
  Throw(ACL_ERROR_RT_PARAM_INVALID, "an event is not reached; record and synchronise both first");
}

std::shared_ptr<Event::Mark> Event::Latest() {
  const std::lock_guard lock(mutex_);
  return latest_;
}

}  // namespace hccl_cpu
