#include "hccl/operators/session.h"

namespace hccl_cpu {

Session::Session(Communicator& communicator, Stream& stream, const CallRecord& call,
                 const CallLists* lists)
    : communicator(communicator), stream_(stream), number_(PortOf(communicator.rank).posted + 1) {
  if (lists) ListsOf(communicator.rank) = *lists;
  PortOf(communicator.rank).Post(call);
  // The last to come wakes all, so that nobody is woken once for each peer.
  for (uint32_t rank = 0; rank < communicator.ranks; ++rank) {
    RankSlot& slot = communicator.member.SlotOf(rank);
    if (slot.maySleep && Awaited() == 0) slot.Wake();
  }
  if (!RepeatsLastCall())
    Complete(*this, communicator.member, communicator.settings.executionSeconds);
  if (lists) CheckListsAgree();
}

// Such a call's kernel need not wait for the agreement, which saves the ranks one meeting. All have
// agreed on the last call, so any peer's kernel that it can meet is the same one: a peer that makes
// another call starts none.
bool Session::RepeatsLastCall() const {
  const CallRecord &call = CallOf(communicator.rank),
                   &last = PortOf(communicator.rank).Call(number_ - 1);
  return call.canStartEarly && last.canStartEarly && call.Matches(last);
}

void Session::Run(std::vector<cpu_model::Launch> launches) {
  Run(std::move(launches), {CallOf(communicator.rank).function});
}

void Session::Run(std::vector<cpu_model::Launch> launches, const LaunchOrigin& origin) {
  launches_.emplace(std::move(launches), communicator, stream_, origin, ~Ranks{0});
  Complete(*this, communicator.member, communicator.settings.executionSeconds);
}

bool Session::AreAllCaptured() const {
  if (!isAgreed_) return false;  // A captured call never starts early.
  for (uint32_t rank = 0; rank < communicator.ranks; ++rank) {
    if (!CallOf(rank).isCaptured) return false;
  }
  return true;
}

void Session::Finish() {
  if (!isAgreed_) Complete(*this, communicator.member, communicator.settings.executionSeconds);
  PortOf(communicator.rank).finished.store(number_, std::memory_order_release);
}

Progress Session::Advance() {
  const Progress progress = launches_ ? launches_->Advance() : Progress::kDone;
  if (isAgreed_ || progress == Progress::kMoved) return progress;
  if (Awaited() != 0) return Progress::kStuck;
  CheckAgreement();
  isAgreed_ = true;
  return progress;
}

Ranks Session::Awaited() const {
  Ranks awaited = 0;
  for (uint32_t peer = 0; peer < communicator.ranks; ++peer) {
    const uint64_t reached = isAgreed_ ? PortOf(peer).finished : PortOf(peer).posted;
    if (peer != communicator.rank && reached < number_) awaited |= Only(peer);
  }
  return awaited;
}

// Every rank looks at all calls in the same order, so all come to the same verdict.
void Session::CheckAgreement() const {
  for (uint32_t rank = 1; rank < communicator.ranks; ++rank) {
    if (CallOf(rank).Matches(CallOf(0))) continue;
    Throw(HCCL_E_INTERNAL, "the ranks disagree: rank 0 called %s, but rank %u called %s",
          CallOf(0).Text().c_str(), rank, CallOf(rank).Text().c_str());
  }
}

void Session::CheckListsAgree() const {
  const uint32_t ranks = communicator.ranks;
  for (uint32_t from = 0; from < ranks; ++from) {
    for (uint32_t to = 0; to < ranks; ++to) {
      if (ListsOf(from).sent[to] == ListsOf(to).expected[from]) continue;
      Throw(HCCL_E_INTERNAL,
            "the ranks disagree: rank %u called %s with %lu bytes for rank %u, but rank %u called "
            "%s with %lu bytes from rank %u",
            from, CallOf(from).Text().c_str(), ListsOf(from).sent[to], to, to,
            CallOf(to).Text().c_str(), ListsOf(to).expected[from], from);
    }
  }
  for (uint32_t rank = 1; rank < ranks; ++rank) {
    for (uint32_t share = 0; share < ranks; ++share) {
      const uint64_t first = ListsOf(0).displacements[share],
                     own = ListsOf(rank).displacements[share];
      if (first == own) continue;
      Throw(HCCL_E_INTERNAL,
            "the ranks disagree: in %s, displacement %u is %lu on rank 0, but %lu on rank %u; all "
            "must give the same list",
            CallOf(0).Text().c_str(), share, first, own, rank);
    }
  }
}

}  // namespace hccl_cpu
