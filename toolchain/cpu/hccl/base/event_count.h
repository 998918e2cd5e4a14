// Lets a thread sleep until another, in any process, has done something that it may be waiting for.
#pragma once

#include <atomic>
#include <cstdint>

#include "hccl/base/function_ref.h"

namespace hccl_cpu {

constexpr double kForever = 1e12;
// When a waiter says, once, what it is waiting for. The timeouts are far too long to wait in
// silence.
constexpr double kNoticeSeconds = 10;

// In seconds, from some fixed moment.
double Now();

// Zeros are a valid one, so it can live in shared memory.
class EventCount {
 public:
  // To be read before looking at what is awaited, so that no notification in between is lost.
  uint32_t Count() const { return count_; }
  void Notify();

  // Each returns false if the time ran out.
  bool WaitAfter(uint32_t count, double seconds);
  bool WaitUntil(FunctionRef<bool> holds, double seconds = kForever);

 private:
  std::atomic<uint32_t> count_{};
  std::atomic<uint32_t> sleepers_{};
};

}  // namespace hccl_cpu
