// A call stack that can be left and resumed.
#pragma once

#include <ucontext.h>

#include "model/memory.h"

namespace cpu_model {

class Fiber {
 public:
  // `body` must not return: it ends by suspending for good.
  Fiber(Range stack, void (*body)()) {
    getcontext(&own_);
    own_.uc_stack = {};
    own_.uc_stack.ss_sp = stack.Data();
    own_.uc_stack.ss_size = stack.Bytes();
    own_.uc_link = nullptr;
    makecontext(&own_, body, 0);
  }
  Fiber(const Fiber&) = delete;

  void Resume() { swapcontext(&resumer_, &own_); }
  void Suspend() { swapcontext(&own_, &resumer_); }

 private:
  ucontext_t own_;
  ucontext_t resumer_;
};

}  // namespace cpu_model
