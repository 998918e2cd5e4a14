#include "verifier/watchdog.h"

#include <pthread.h>
#include <sys/time.h>

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <ctime>
#include <iterator>

namespace verifier {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM};
constexpr suseconds_t kTickMicroseconds = 50'000;
// A kernel that sleeps uses no CPU time, so its ticks count too, but little: the machine may be
// busy.
constexpr double kSecondsPerTick = kTickMicroseconds * 1e-6 / 30;
// The model stops at the next instruction. A loop that issues none is left by force after this.
constexpr double kGraceSeconds = 0.1;

double CpuSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

class Watchdog {
 public:
  Watchdog(cpu_model::Machine& machine, double timeout) : machine_(machine), timeout_(timeout) {
    static char handlerStack[256 << 10];  // The block's own may be the one that overflowed.
    active = this;
    stack_t stack{};
    stack.ss_sp = handlerStack;
    stack.ss_size = sizeof(handlerStack);
    sigaltstack(&stack, &oldStack_);
    struct sigaction action{};
    action.sa_handler = Handle;
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    for (size_t i = 0; i < std::size(kSignals); ++i) sigaction(kSignals[i], &action, &old_[i]);
    const itimerval ticks{{0, kTickMicroseconds}, {0, kTickMicroseconds}};
    setitimer(ITIMER_REAL, &ticks, &oldTimer_);
  }

  ~Watchdog() {
    setitimer(ITIMER_REAL, &oldTimer_, nullptr);
    for (size_t i = 0; i < std::size(kSignals); ++i) sigaction(kSignals[i], &old_[i], nullptr);
    sigaltstack(&oldStack_, nullptr);
  }

  Watchdog(const Watchdog&) = delete;

  // Returns the signal that ended the run, or 0.
  int Run(const std::function<void()>& run) {
    if (sigsetjmp(escape_, /*savemask=*/1) == 0) run();
    return ending_;
  }

 private:
  static void Handle(int signal) {
    Watchdog& self = *active;
    if (!pthread_equal(pthread_self(), self.thread_)) {  // Such as one of NumPy's.
      if (signal != SIGALRM) std::signal(signal, SIG_DFL);
      pthread_kill(self.thread_, signal);
      return;
    }
    if (signal == SIGALRM && self.Tick()) return;
    if (self.ending_ != 0) return;
    self.ending_ = signal;
    siglongjmp(self.escape_, 1);
  }

  // Says whether the run may go on.
  bool Tick() {
    if (const uint64_t progress = machine_.Progress(); progress != progress_) {
      progress_ = progress;
      progressTime_ = CpuSeconds();
      idleTicks_ = 0;
    }
    const double idle = std::max(CpuSeconds() - progressTime_, ++idleTicks_ * kSecondsPerTick);
    if (idle > timeout_) machine_.Interrupt();
    return idle < timeout_ + kGraceSeconds;
  }

  static inline Watchdog* active = nullptr;

  cpu_model::Machine& machine_;
  const double timeout_;
  const pthread_t thread_ = pthread_self();
  uint64_t progress_ = 0;
  double progressTime_ = CpuSeconds();
  uint64_t idleTicks_ = 0;
  volatile sig_atomic_t ending_ = 0;
  sigjmp_buf escape_;
  stack_t oldStack_;
  struct sigaction old_[std::size(kSignals)];
  itimerval oldTimer_;
};

}  // namespace

std::optional<cpu_model::Finding> RunWatched(const std::function<void()>& run,
                                             cpu_model::Machine& machine, double timeout) {
  const int signal = Watchdog(machine, timeout).Run(run);
  if (signal == 0) return std::nullopt;
  cpu_model::Finding finding{"hang", "it makes no progress within the timeout", {}};
  if (signal != SIGALRM)
    finding = {"crash", std::string("it ended with: ") + strsignal(signal), {}};
  finding.isFatal = true;
  if (cpu_model::Core*& core = cpu_model::Core::Running()) {
    finding.parties.push_back(core->current);
    if (core->current.site.file || core->current.code)
      finding.message += "; this was its last instruction";
    finding.timelines = {machine.LatestInstructions().Around(core->current, kTimelineEachWay)};
    core = nullptr;
  }
  return finding;
}

}  // namespace verifier
