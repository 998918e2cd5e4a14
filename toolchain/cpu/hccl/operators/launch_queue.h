// Launches that run one after the other.
#pragma once

#include <optional>

#include "hccl/comm/launcher.h"
#include "hccl/comm/waiting.h"

namespace hccl_cpu {

class LaunchQueue {
 public:
  LaunchQueue(std::vector<cpu_model::Launch> launches, Membership& member)
      : launches_(std::move(launches)), member_(member) {}

  Progress Advance() {
    if (!run_ || run_->IsFinished()) {
      if (begun_ == launches_.size()) return Progress::kDone;
      run_.emplace(std::move(launches_[begun_++]), TheChip(), member_);
    }
    return run_->Advance() ? Progress::kMoved : Progress::kStuck;
  }

 private:
  std::vector<cpu_model::Launch> launches_;
  Membership& member_;
  size_t begun_ = 0;
  std::optional<cpu_model::fast::Run> run_;
};

}  // namespace hccl_cpu
