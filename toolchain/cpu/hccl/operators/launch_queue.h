// A communicator's launches, which run one after the other.
#pragma once

#include "hccl/comm/communicator.h"
#include "hccl/comm/waiting.h"

namespace hccl_cpu {

class LaunchQueue {
 public:
  // `peers` are the ranks that take part.
  LaunchQueue(std::vector<cpu_model::Launch> launches, Communicator& communicator, Stream& stream,
              const LaunchOrigin& origin, Ranks peers)
      : launches_(std::move(launches)),
        member_(communicator.member),
        stream_(stream),
        origin_(origin) {
    origin_.seconds = communicator.settings.executionSeconds;
    for (uint32_t peer = 0; peer < member_.ranks; ++peer) {
      if (!(peers & Only(peer))) continue;
      origin_.partners |= Only(member_.SlotOf(peer).device);
      if (member_.SlotOf(peer).process == member_.OwnSlot().process) continue;
      for (cpu_model::Launch& launch : launches_) launch.hasUnseenPeers = true;
    }
  }

  Progress Advance() {
    if (!run_) {
      if (begun_ == launches_.size()) return Progress::kDone;
      run_.emplace(std::move(launches_[begun_++]), origin_, stream_, member_);
    }
    const Progress progress = run_->Advance();
    if (progress != Progress::kDone) return progress;
    run_.reset();
    return Progress::kMoved;
  }

 private:
  std::vector<cpu_model::Launch> launches_;
  Membership& member_;
  Stream& stream_;
  LaunchOrigin origin_;
  size_t begun_ = 0;
  std::optional<KernelRun> run_;
};

}  // namespace hccl_cpu
