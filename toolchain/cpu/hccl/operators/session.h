// One collective call while it runs: from the ranks' agreement on it to its last launch.
#pragma once

#include "hccl/comm/communicator.h"
#include "hccl/operators/launch_queue.h"

namespace hccl_cpu {

class Session final : private SharedWork {
 public:
  // Throws if a rank has made another call. For a call that repeats the last one, `Run` does that.
  Session(Communicator& communicator, Stream& stream, const CallRecord& call,
          const CallLists* lists = nullptr);

  void Run(const KernelCall& call) { Run(communicator.ForAllRanks().Launches(call)); }
  void Run(std::vector<cpu_model::Launch> launches);
  void Run(std::vector<cpu_model::Launch> launches, const LaunchOrigin& origin);
  bool AreAllCaptured() const;
  // Tells the peers that they need nothing more of this rank.
  void Finish();

  Communicator& communicator;

 private:
  Progress Advance() override;
  Ranks Awaited() const override;
  std::string Text() const override { return CallOf(communicator.rank).Text(); }

  Port& PortOf(uint32_t rank) const { return communicator.member.SlotOf(rank).collectives; }
  const CallRecord& CallOf(uint32_t rank) const { return PortOf(rank).Call(number_); }
  CallLists& ListsOf(uint32_t rank) const {
    return communicator.member.SlotOf(rank).lists[number_ % 2];
  }
  bool RepeatsLastCall() const;
  void CheckAgreement() const;
  void CheckListsAgree() const;

  Stream& stream_;
  const uint64_t number_;
  bool isAgreed_ = false;
  std::optional<LaunchQueue> launches_;
};

}  // namespace hccl_cpu
