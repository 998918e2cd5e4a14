// A call stack that can be left and resumed.
#pragma once

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <ucontext.h>

#include "isa/memory.h"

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

  void Resume() { Swap(&resumer_, &own_); }
  void Suspend() { Swap(&own_, &resumer_); }

 private:
  // The C library's own. A program's AddressSanitizer would put one in its place that only warns
  // and wipes the marks of instrumented code, of which these stacks have none.
  static void Swap(ucontext_t* from, const ucontext_t* to) {
    static const auto swap = reinterpret_cast<decltype(&swapcontext)>(
        dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "swapcontext"));
    swap(from, to);
  }

  ucontext_t own_;
  ucontext_t resumer_;
};

}  // namespace cpu_model
