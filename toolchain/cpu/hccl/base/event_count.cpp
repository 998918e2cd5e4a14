#include "hccl/base/event_count.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <ctime>

namespace hccl_cpu {

double Now() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

void EventCount::Notify() {
  ++count_;
  if (sleepers_ > 0) syscall(SYS_futex, &count_, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

bool EventCount::WaitAfter(uint32_t count, double seconds) {
  if (count_ != count) return true;
  const double end = Now() + seconds;
  for (double left = seconds; count_ == count; left = end - Now()) {
    if (left <= 0) return false;
    const timespec limit{time_t(left), long((left - time_t(left)) * 1e9)};
    ++sleepers_;
    syscall(SYS_futex, &count_, FUTEX_WAIT, count, &limit, nullptr, 0);
    --sleepers_;
  }
  return true;
}

bool EventCount::WaitUntil(FunctionRef<bool> holds, double seconds) {
  uint32_t count = Count();
  if (holds()) return true;
  const double end = Now() + seconds;
  do {
    if (!WaitAfter(count, end - Now())) return false;
    count = Count();
  } while (!holds());
  return true;
}

}  // namespace hccl_cpu
