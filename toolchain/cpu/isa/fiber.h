// A call stack that can be left and resumed.
//
// Only its start goes through a ucontext. Those switch the signal mask too, and that system call
// would cost more than most turns of a block, so all later switches are long jumps.
#pragma once

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <setjmp.h>
#include <ucontext.h>

#include <utility>

#include "isa/memory.h"

namespace cpu_model {

class Fiber {
 public:
  // `body` must not return: in the end it stays suspended.
  Fiber(Range stack, void (*body)()) {
    getcontext(&start_);
    start_.uc_stack = {};
    start_.uc_stack.ss_sp = stack.Data();
    start_.uc_stack.ss_size = stack.Bytes();
    start_.uc_link = nullptr;
    makecontext(&start_, body, 0);
  }
  Fiber(const Fiber&) = delete;

  void Resume() { Switch(resumer_, own_, std::exchange(hasStarted_, true) ? nullptr : &start_); }
  void Suspend() { Switch(own_, resumer_, nullptr); }

 private:
  // The C library's own. A program's AddressSanitizer, or _FORTIFY_SOURCE, would put one in its
  // place that takes a jump between stacks for an error.
  template <typename Function>
  static Function* FromLibc(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name));
  }

  // The compiler cannot tell that `save` returns twice. That is safe while nothing follows it here.
  [[gnu::noinline]] static void Switch(jmp_buf from, jmp_buf to, const ucontext_t* start) {
    static const auto save = FromLibc<int(jmp_buf)>("_setjmp");
    static const auto jump = FromLibc<void(jmp_buf, int)>("_longjmp");
    static const auto enter = FromLibc<int(const ucontext_t*)>("setcontext");
    if (save(from) != 0) return;
    start ? void(enter(start)) : jump(to, 1);
    __builtin_trap();  // It also keeps those from being tail calls, which would give up this frame.
  }

  ucontext_t start_;
  bool hasStarted_ = false;
  jmp_buf own_;
  jmp_buf resumer_;
};

}  // namespace cpu_model
