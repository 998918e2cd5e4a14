#include "hccl/comm/waiting.h"

#include <sched.h>

namespace hccl_cpu {
namespace {

// A peer that is at work answers sooner than a sleeper wakes. Yielding gives it the core meanwhile.
bool AwaitRing(Bell& bell, uint32_t rings) {
  constexpr double kYieldSeconds = 1e-3;
  for (const double end = Now() + kYieldSeconds; bell.Rings() == rings && Now() < end;) {
    sched_yield();
  }
  return bell.AwaitRingAfter(rings, kCheckSeconds);
}

std::string ListOf(Ranks ranks) {
  std::string list;
  for (uint32_t rank = 0; rank < kMostRanks; ++rank) {
    if (ranks & Only(rank)) list += Format(list.empty() ? "%u" : ", %u", rank);
  }
  return (ranks & (ranks - 1) ? "ranks " : "rank ") + list;
}

// 0 unless the rank has had nothing to do since its bell last rang.
uint64_t StallOf(const Seat& seat) {
  const uint64_t stalledAt = seat.stalledAt;
  return stalledAt == seat.bell.Rings() + uint64_t{1} ? stalledAt : 0;
}

// Ranks are deadlocked if all are stalled and await only each other. Looking at each a second time
// shows that there was a moment at which that held for all.
void CheckForDeadlock(const Membership& member) {
  PerRank stalls{};
  Ranks seen = 0;
  std::string story;
  for (Ranks involved = Only(member.rank); involved != seen;) {
    const uint32_t rank = __builtin_ctzll(involved & ~seen);
    const Seat& seat = member.SeatOf(rank);
    if ((stalls[rank] = StallOf(seat)) == 0) return;
    story += Format("; rank %u in %s awaits %s", rank, seat.stalledCall.Get(),
                    ListOf(seat.awaited).c_str());
    involved |= seat.awaited;
    seen |= Only(rank);
  }
  for (uint32_t rank = 0; rank < member.ranks; ++rank) {
    if (seen & Only(rank) && StallOf(member.SeatOf(rank)) != stalls[rank]) return;
  }
  Throw(HCCL_E_INTERNAL, "the ranks' calls wait for each other%s", story.c_str());
}

// Shows the peers that this rank is stalled, for as long as it lives.
class Stall {
 public:
  Stall(Seat& seat, const SharedWork& work) : seat_(seat) { seat.stalledCall.Set(work.Text()); }
  ~Stall() { seat_.stalledAt = 0; }

  void Show(uint32_t rings, Ranks awaited) {
    seat_.awaited = awaited;
    seat_.stalledAt = rings + uint64_t{1};
  }

 private:
  Seat& seat_;
};

// A peer's last acts come before its end, so one that is still awaited afterwards is lost.
void CheckPeers(const SharedWork& work, const Membership& member) {
  const Ranks awaited = work.Awaited();
  for (uint32_t peer = 0; peer < member.ranks; ++peer) {
    if (!(awaited & Only(peer))) continue;
    if (const auto fate = member.FateOf(peer); fate && work.Awaited() & Only(peer)) throw *fate;
  }
}

// For when the bell has been silent for a while. Returns once the work moves.
Progress WatchStall(SharedWork& work, const Membership& member, double seconds) {
  Bell& bell = member.OwnSeat().bell;
  Stall stall(member.OwnSeat(), work);
  double notice = Now() + kNoticeSeconds;
  for (const double end = Now() + seconds - kCheckSeconds;;) {
    const uint32_t rings = bell.Rings();
    const Ranks awaited = work.Awaited();
    if (const Progress progress = work.Advance(); progress != Progress::kStuck) return progress;
    CheckPeers(work, member);
    if (awaited != 0) {
      stall.Show(rings, awaited);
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
    bell.AwaitRingAfter(rings, kCheckSeconds);
  }
}

}  // namespace

void Complete(SharedWork& work, const Membership& member, double seconds) {
  Bell& bell = member.OwnSeat().bell;
  for (Progress progress = Progress::kMoved; progress != Progress::kDone;) {
    const uint32_t rings = bell.Rings();
    progress = work.Advance();
    if (progress == Progress::kStuck && !AwaitRing(bell, rings)) {
      progress = WatchStall(work, member, seconds);
    }
  }
}

}  // namespace hccl_cpu
