#include "hccl/runtime/event.h"

#include <utility>

namespace hccl_cpu {

void Event::Record(Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (awaited_ == latest_) awaited_ = std::make_shared<Mark>();
  latest_ = awaited_;
  if (std::exchange(isResetAfterNext_, false)) awaited_ = std::make_shared<Mark>();
  stream.Enqueue([mark = latest_](bool) {
    mark->time = Now();
    mark->reached.Ring();
  });
}

void Event::Hold(Stream& stream) {
  const std::lock_guard lock(mutex_);
  stream.Enqueue([mark = awaited_](bool) { mark->Await(); });
}

// A reset that is queued behind a wait for the next record takes effect after that record.
void Event::Reset() {
  const std::lock_guard lock(mutex_);
  if (awaited_ == latest_) {
    awaited_ = std::make_shared<Mark>();
  } else {
    isResetAfterNext_ = awaited_.use_count() > 1;
  }
}

bool Event::IsReached() {
  const std::shared_ptr<Mark> mark = Latest();
  return !mark || mark->time > 0;
}

void Event::Await() {
  if (const std::shared_ptr<Mark> mark = Latest()) mark->Await();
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
