// The C interface through which the verifier drives a cluster. verify/abi.py mirrors it.
//
// A function that returns a string returns null for success, and otherwise what went wrong.
#include <csignal>
#include <cstring>

#include "launch/tiling.h"
#include "verifier/cluster.h"

namespace {

using cpu_model::Range;
using launch::Cluster;

// Lives in memory shared with the supervising process, so that it outlasts a crash.
struct LastWords {
  char file[4096];
  int32_t line;
  uint32_t step;
};

LastWords* lastWords = nullptr;

// The handler is reset on entry, so the signal then ends the process.
void RecordLastSite(int signal) {
  if (const cpu_model::Core* core = cpu_model::Core::Running()) {
    const cpu_model::Site site = core->current.site;
    std::strncpy(lastWords->file, site.file ? site.file : "", sizeof(lastWords->file) - 1);
    lastWords->line = site.line;
    lastWords->step = core->launch.step;
  }
  std::raise(signal);
}

// These are valid until the next call of the function that returned them.
struct Acts {
  const cpu_model::Instruction* items;
  uint64_t count;
};

struct Frames {
  const launch::Frame* items;
  uint64_t count;
};

struct Report {
  const char* kind;  // Null if nothing was found.
  const char* message;
  Acts parties;
};

template <typename Action>
const char* Attempt(Action action) {
  static std::string failure;
  try {
    action();
    return nullptr;
  } catch (const std::exception& error) {
    failure = error.what();
    return failure.c_str();
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

uint32_t hccl_object_format() { return cpu_model::kObjectFormat; }

// Makes a crash, or the end of the CPU time allowed, leave the running block's place in `words`.
void hccl_record_last_words(LastWords* words) {
  static char handlerStack[64 << 10];  // The fiber's own may be the one that overflowed.
  lastWords = words;
  stack_t stack{};
  stack.ss_sp = handlerStack;
  stack.ss_size = sizeof(handlerStack);
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = RecordLastSite;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) {
    sigaction(signal, &action, nullptr);
  }
}

Cluster* hccl_cluster_create(const launch::Config* config) { return new Cluster(*config); }
void hccl_cluster_destroy(Cluster* cluster) { delete cluster; }

const char* hccl_enqueue_call(Cluster* cluster, uint32_t step, uint32_t rank,
                              const launch::Call* call) {
  return Attempt([&] { cluster->EnqueueCall(step, rank, *call); });
}

const char* hccl_enqueue_replay(Cluster* cluster, uint32_t step, uint32_t rank) {
  return Attempt([&] { cluster->EnqueueReplay(step, rank); });
}

const char* hccl_enqueue_copy(Cluster* cluster, uint32_t step, uint32_t rank, const Range* target,
                              const Range* source) {
  return Attempt(
      [&] { cluster->Enqueue(step, rank, cpu_model::HostCopy(rank, target->Data(), *source)); });
}

const char* hccl_enqueue_elementwise(Cluster* cluster, uint32_t step,
                                     const launch::ElementwiseCall* call) {
  return Attempt(
      [&] { cluster->Enqueue(step, 0, ElementwiseLaunch(*call, cluster->config.chip.cores)); });
}

const char* hccl_enqueue_memset(Cluster* cluster, uint32_t step, const cpu_model::Entry* entry,
                                const Range* regions, uint32_t count) {
  return Attempt([&] {
    const uint32_t cores = cluster->config.chip.cores;
    cluster->Enqueue(step, 0, launch::MemSetLaunch(*entry, {regions, regions + count}, cores));
  });
}

const char* hccl_flag_area(Cluster* cluster, uint32_t rank, bool isGraphMode, Range* area) {
  return Attempt([&] { *area = cluster->host.server.FlagArea(rank, isGraphMode); });
}

const char* hccl_run(Cluster* cluster, Report* report) {
  return Attempt([&] {
    if (cluster->machine.Run().empty()) return;
    static std::optional<cpu_model::Finding> fault;
    fault = cluster->machine.Findings().front();
    *report = {fault->kind, fault->message.c_str(), {fault->parties.data(), fault->parties.size()}};
  });
}

bool hccl_last_write(Cluster* cluster, uint64_t address, cpu_model::Instruction* write) {
  const std::optional<cpu_model::Instruction> last = cluster->machine.LastWriteTo(address);
  if (last) *write = *last;
  return last.has_value();
}

Acts hccl_acts_around(Cluster* cluster, const cpu_model::Instruction* party, uint32_t eachWay) {
  static std::vector<cpu_model::Instruction> acts;
  acts = cluster->machine.LatestInstructions().Around(*party, eachWay);
  return {acts.data(), acts.size()};
}

void hccl_watch(Cluster* cluster, uint64_t tick) { cluster->Watch(tick); }

Frames hccl_stack_of(Cluster* cluster, const cpu_model::Instruction* act) {
  const std::vector<launch::Frame>& frames = cluster->stacks.Of(*act);
  return {frames.data(), frames.size()};
}

uint64_t hccl_moved_bytes(Cluster* cluster, uint32_t rank, uint32_t block) {
  return cluster->machine.MovedBytes(rank, block);
}

}  // extern "C"
#pragma GCC visibility pop
