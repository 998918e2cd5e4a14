// One rank's place in a communicator: how it joins, how it shows that it failed, and how it leaves.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fast/run.h"
#include "hccl/base/error.h"
#include "hccl/comm/rendezvous.h"
#include "hccl/comm/segment.h"
#include "hccl/comm/settings.h"

namespace hccl_cpu {

// How often a waiting rank looks whether its peers are still there.
constexpr double kCheckSeconds = 0.05;

class Membership final : public cpu_model::fast::Peers {
 public:
  // Joins the ranks that come with the same key, without waiting for them.
  Membership(const std::string& key, uint32_t rank, uint32_t ranks, int32_t device,
             const Settings& settings);
  ~Membership() {
    if (!hasWithdrawn_) Leave();
  }

  void Leave() { OwnSlot().presence = Presence::kLeft; }
  bool HaveAllCome() const { return segment_->Header().joined == ranks; }

  void AwaitAllRanks(double seconds) const;
  // Unless all come within that time, it takes its joining back and returns true. It must then be
  // destroyed at once.
  bool WithdrawAfter(double seconds);
  // For ranks that do not await each other. One that is lost to the parent will never come here.
  void SetParent(std::weak_ptr<const Membership> parent, std::vector<uint32_t> ranksInParent);

  Segment& Shared() const { return *segment_; }
  RankSlot& SlotOf(uint32_t member) const { return segment_->SlotOf(member); }
  RankSlot& OwnSlot() const { return SlotOf(rank); }

  // A failure is for good, since the kernels' signals may be anywhere. Returns false if not first.
  bool Fail(const Error& error);
  // Why the member will never do anything more, if that is so.
  std::optional<Error> FateOf(uint32_t member) const;

  void AnnounceWrite(uint64_t address) override;

  const uint32_t rank;
  const uint32_t ranks;

 private:
  void Join(int32_t device, const Settings& settings);
  [[noreturn]] void Refuse(const std::string& why);
  // In what way the member is gone; null if it is there or may yet come.
  const char* EndOf(uint32_t member) const;

  std::shared_ptr<Segment> segment_;  // Outlives the rendezvous, which vouches for it.
  Rendezvous rendezvous_;
  std::weak_ptr<const Membership> parent_;
  std::vector<uint32_t> ranksInParent_;
  bool hasWithdrawn_ = false;
};

}  // namespace hccl_cpu
