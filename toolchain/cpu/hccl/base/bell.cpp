#include "hccl/base/bell.h"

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

void Bell::Ring() {
  ++rings_;
  if (sleepers_ > 0) syscall(SYS_futex, &rings_, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

bool Bell::AwaitRingAfter(uint32_t rings, double seconds) {
  const double end = Now() + seconds;
  for (double left = seconds; rings_ == rings; left = end - Now()) {
    if (left <= 0) return false;
    const timespec limit{time_t(left), long((left - time_t(left)) * 1e9)};
    ++sleepers_;
    syscall(SYS_futex, &rings_, FUTEX_WAIT, rings, &limit, nullptr, 0);
    --sleepers_;
  }
  return true;
}

bool Bell::AwaitThat(FunctionRef<bool> holds, double seconds) {
  const double end = Now() + seconds;
  for (uint32_t rings = Rings(); !holds(); rings = Rings()) {
    if (!AwaitRingAfter(rings, end - Now())) return false;
  }
  return true;
}

}  // namespace hccl_cpu
