#include "hccl/runtime/kernel_run.h"

#include <unistd.h>

#include "hccl/base/environment.h"

namespace hccl_cpu {
namespace {

// Whoever waits for such a kernel's writes is a kernel too, and keeps looking.
struct PollingPeers final : cpu_model::fast::Peers {
  void AnnounceWrite(uint64_t) override {}
};

void SayThatPeersAreUnseen() {
  static std::atomic<bool> hasSaid{false};
  if (hasSaid.exchange(true)) return;
  Report(
      "some ranks are other processes, so kernels are not checked for races between cores or "
      "ranks; make the ranks threads of one process for that");
}

}  // namespace

cpu_model::Chip TheChip() { return {TheMachine().soc.cores, TheMachine().soc.localBytes}; }

KernelRun::KernelRun(cpu_model::Launch launch, LaunchOrigin origin, Stream& stream,
                     cpu_model::fast::Peers& peers)
    : stream_(stream), name_(origin.name) {
  if (origin.isUsers) GrantReachableMemory(launch, origin);
  if (TheMachine().checks < (origin.isUsers ? Checks::kUser : Checks::kAll)) {
    fast_.emplace(std::move(launch), TheChip(), peers);
    return;
  }
  if (launch.hasUnseenPeers) SayThatPeersAreUnseen();
  if (origin.isUsers) {
    launch.onAccess = [this](const cpu_model::Instruction& by, Range range, Access access) {
      footprint_.Add(by, range, access);
    };
  }
  checked_.emplace(std::move(launch), origin, stream);
}

void KernelRun::GrantReachableMemory(cpu_model::Launch& launch, LaunchOrigin& origin) {
  reachable_ = ReachableFrom(stream_.device);
  for (const std::shared_ptr<Allocation>& memory : reachable_) {
    launch.grants.push_back(
        {memory->range, Access::kWrite, memory->name.c_str(), uint32_t(memory->device)});
    launch.hasUnseenPeers |= memory->isExposed;
    origin.partners |= Only(memory->device) | memory->peers;
  }
  for (uint32_t device = 0; device < TheMachine().devices; ++device) {
    if (HasPeerAccess(device, stream_.device)) origin.partners |= Only(device);
  }
}

Progress KernelRun::Advance() {
  if (fast_) {
    if (fast_->IsFinished()) return Progress::kDone;
    return fast_->Advance() ? Progress::kMoved : Progress::kStuck;
  }
  if (!checked_->Await(1e-3)) return Progress::kChecked;
  for (const std::shared_ptr<Allocation>& memory : reachable_) {
    if (memory->device == stream_.device) footprint_.Use(memory, name_, stream_);
  }
  return Progress::kDone;
}

void RunUserKernel(cpu_model::Launch launch, const char* name, cpu_model::Site site,
                   Stream& stream) {
  const double seconds = ExecutionSecondsFromEnvironment();
  PollingPeers peers;
  KernelRun run(std::move(launch), {name, site, /*isUsers=*/true, seconds}, stream, peers);
  double end = Now() + seconds;
  for (Progress progress; (progress = run.Advance()) != Progress::kDone;) {
    if (progress != Progress::kStuck) {
      end = Now() + seconds;
    } else if (Now() < end) {
      usleep(50);
    } else {
      Throw(HCCL_E_TIMEOUT, "%s waited %g s (HCCL_EXEC_TIMEOUT) for a flag", name, seconds);
    }
  }
}

}  // namespace hccl_cpu
