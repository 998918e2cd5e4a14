#include "hccl/comm/waiting.h"

#include <sched.h>

namespace hccl_cpu {
namespace {

// A peer that is at work answers sooner than a sleeper wakes. Yielding gives it the core meanwhile.
Progress AdvanceOrYield(SharedWork& work) {
  constexpr double kYieldSeconds = 1e-3;
  Progress progress = work.Advance();
  if (progress != Progress::kStuck) return progress;
  for (const double end = Now() + kYieldSeconds; progress == Progress::kStuck && Now() < end;) {
    sched_yield();
    progress = work.Advance();
  }
  return progress;
}

// A kernel that only reads for a while looks like one that polls, so it gets many turns to move.
Progress AdvanceInsistently(SharedWork& work) {
  constexpr uint32_t kTurns = 256;
  Progress progress = Progress::kStuck;
  for (uint32_t turn = 0; turn < kTurns && progress == Progress::kStuck; ++turn)
    progress = work.Advance();
  return progress;
}

std::string ListOf(Ranks ranks) {
  std::string list;
  for (uint32_t rank = 0; rank < kMostRanks; ++rank) {
    if (ranks & Only(rank)) list += Format(list.empty() ? "%u" : ", %u", rank);
  }
  return (ranks & (ranks - 1) ? "ranks " : "rank ") + list;
}

// 0 unless the rank has had nothing to do since it was last woken.
uint64_t StallOf(const RankSlot& slot) {
  const uint64_t stalledAt = slot.stalledAt;
  return stalledAt == slot.wakeups.Count() + uint64_t{1} ? stalledAt : 0;
}

// Ranks are deadlocked if all are stalled and await only each other. Looking at each a second time
// shows that there was a moment at which that held for all.
void CheckForDeadlock(const Membership& member) {
  PerRank stalls{};
  Ranks seen = 0;
  std::string story;
  for (Ranks involved = Only(member.rank); involved != seen;) {
    const uint32_t rank = __builtin_ctzll(involved & ~seen);
    const RankSlot& slot = member.SlotOf(rank);
    if ((stalls[rank] = StallOf(slot)) == 0) return;
    story += Format("; rank %u in %s awaits %s", rank, slot.stalledCall.Get(),
                    ListOf(slot.awaited).c_str());
    involved |= slot.awaited;
    seen |= Only(rank);
  }
  for (uint32_t rank = 0; rank < member.ranks; ++rank) {
    if (seen & Only(rank) && StallOf(member.SlotOf(rank)) != stalls[rank]) return;
  }
  Throw(HCCL_E_INTERNAL, "the ranks' calls wait for each other%s", story.c_str());
}

// Shows the peers that this rank is stalled, for as long as it lives.
class Stall {
 public:
  Stall(RankSlot& slot, const SharedWork& work) : slot_(slot) { slot.stalledCall.Set(work.Text()); }
  ~Stall() { slot_.stalledAt = 0; }

  void Show(uint32_t count, Ranks awaited) {
    slot_.awaited = awaited;
    slot_.stalledAt = count + uint64_t{1};
  }

 private:
  RankSlot& slot_;
};

// A peer's last acts come before its end, so one that is still awaited afterwards is lost.
void CheckPeers(const SharedWork& work, const Membership& member) {
  const Ranks awaited = work.Awaited();
  for (uint32_t peer = 0; peer < member.ranks; ++peer) {
    if (!(awaited & Only(peer))) continue;
    if (const auto fate = member.FateOf(peer); fate && work.Awaited() & Only(peer)) throw *fate;
  }
}

// For when nothing has woken the rank for a while. Returns once the work moves.
Progress WatchStall(SharedWork& work, const Membership& member, double seconds) {
  EventCount& wakeups = member.OwnSlot().wakeups;
  Stall stall(member.OwnSlot(), work);
  double notice = Now() + kNoticeSeconds;
  for (const double end = Now() + seconds - kCheckSeconds;;) {
    const uint32_t count = wakeups.Count();
    const Ranks awaited = work.Awaited();
    if (const Progress progress = AdvanceInsistently(work); progress != Progress::kStuck)
      return progress;
    CheckPeers(work, member);
    if (awaited != 0) {
      stall.Show(count, awaited);
      CheckForDeadlock(member);
    }
    if (awaited != 0 && Now() > notice) {
      Report(Format("rank %u in %s is still waiting for %s; HCCL_EXEC_TIMEOUT sets the limit",
                    member.rank, work.Text().c_str(), ListOf(awaited).c_str()));
      notice = kForever;
    }
    if (Now() >= end) {
      Throw(HCCL_E_TIMEOUT, "rank %u in %s waited %g s (HCCL_EXEC_TIMEOUT) for %s", member.rank,
            work.Text().c_str(), seconds, awaited ? ListOf(awaited).c_str() : "its kernel");
    }
    wakeups.WaitAfter(count, kCheckSeconds);
  }
}

// Returns once the work moves, or the rank is woken.
Progress Sleep(SharedWork& work, const Membership& member, double seconds) {
  RankSlot& slot = member.OwnSlot();
  slot.maySleep = true;
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const uint32_t count = slot.wakeups.Count();
  Progress progress = AdvanceInsistently(work);
  if (progress == Progress::kStuck && !slot.wakeups.WaitAfter(count, kCheckSeconds)) {
    progress = WatchStall(work, member, seconds);
  }
  slot.maySleep = false;
  return progress;
}

}  // namespace

void Complete(SharedWork& work, const Membership& member, double seconds) {
  for (Progress progress = Progress::kMoved; progress != Progress::kDone;) {
    progress = AdvanceOrYield(work);
    if (progress == Progress::kChecked) CheckPeers(work, member);
    if (progress == Progress::kStuck) progress = Sleep(work, member, seconds);
  }
}

}  // namespace hccl_cpu
