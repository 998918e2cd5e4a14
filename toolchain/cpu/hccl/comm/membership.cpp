#include "hccl/comm/membership.h"

#include "hccl/base/environment.h"
#include "hccl/base/random.h"

namespace hccl_cpu {

// The sizes keep releases apart whose shared memory differs.
Membership::Membership(const std::string& key, uint32_t rank, uint32_t ranks, int32_t device,
                       const Settings& settings)
    : rank(rank),
      ranks(ranks),
      rendezvous_(Format("%zu %zu ", sizeof(SegmentHeader), sizeof(RankSlot)) + key) {
  Join(device, settings);
  rendezvous_.LetOthersIn();
}

void Membership::Join(int32_t device, const Settings& settings) {
  const std::string terms = Format("%u ranks on %s with HCCL_BUFFSIZE %u", ranks,
                                   TheMachine().soc.name, settings.bufferMiB);
  const std::optional<int> id = rendezvous_.SegmentId();
  segment_ = Segment::Attach(id.value_or(SharedMemory::kNew), ranks, 2 * kMiB * settings.bufferMiB);
  SegmentHeader& header = segment_->Header();
  if (!id) {
    header.identity = RandomWord();
    header.terms.Set(terms);
    rendezvous_.SetSegmentId(segment_->Id());
  }
  if (terms != header.terms.Get()) {
    Refuse(Format("rank %u asks for %s, but an earlier rank for %s", rank, terms.c_str(),
                  header.terms.Get()));
  }
  if (OwnSlot().presence != Presence::kAwaited) {
    Refuse(
        Format("rank %u came twice; give each rank its own number. If several jobs use one rank "
               "table at the same time, give each job its own HCCL_CPU_JOB",
               rank));
  }
  rendezvous_.Sign(rank);
  OwnSlot().device = device;
  OwnSlot().process = getpid();
  OwnSlot().presence = Presence::kJoined;
  if (header.joined + 1 == ranks)
    rendezvous_.Close();  // Before any rank can return and meet again.
  if (++header.joined == ranks) header.arrivals.Notify();
}

// Those who wait fail too, and learn why.
void Membership::Refuse(const std::string& why) {
  SegmentHeader& header = segment_->Header();
  if (!header.isRefused) header.refusal.Set(why);
  header.isRefused = true;
  header.arrivals.Notify();
  throw Error(HCCL_E_PARA, why);
}

void Membership::AwaitAllRanks(double seconds) const {
  SegmentHeader& header = segment_->Header();
  const auto isSettled = [&] { return header.joined == ranks || header.isRefused; };
  const double end = Now() + seconds;
  double notice = Now() + kNoticeSeconds;
  while (!header.arrivals.WaitUntil(isSettled, kCheckSeconds)) {
    std::string missing;
    for (uint32_t peer = 0; peer < ranks; ++peer) {
      // A peer that saw all come may have left in good order since.
      if (const auto fate = FateOf(peer); fate && !isSettled()) throw *fate;
      if (SlotOf(peer).presence == Presence::kAwaited) missing += Format(" %u", peer);
    }
    if (missing.empty()) continue;
    if (Now() > notice) {
      Report(
          Format("rank %u will wait %.0f s (HCCL_CONNECT_TIMEOUT) for these ranks to come:%s. "
                 "Ranks with a rank table must read the same file, or have the same HCCL_CPU_JOB",
                 rank, seconds, missing.c_str()));
      notice = kForever;
    }
    if (Now() > end) {
      Throw(HCCL_E_TIMEOUT, "these ranks did not come within %.0f s (HCCL_CONNECT_TIMEOUT):%s",
            seconds, missing.c_str());
    }
  }
  if (header.isRefused) throw Error(HCCL_E_PARA, header.refusal.Get());
}

bool Membership::WithdrawAfter(double seconds) {
  SegmentHeader& header = segment_->Header();
  const auto isSettled = [&] { return HaveAllCome() || header.isRefused; };
  if (header.arrivals.WaitUntil(isSettled, seconds)) return false;
  rendezvous_.KeepOthersOut();
  if (isSettled()) {
    rendezvous_.LetOthersIn();
    return false;
  }
  OwnSlot().presence = Presence::kAwaited;
  --header.joined;
  return hasWithdrawn_ = true;
}

void Membership::SetParent(std::weak_ptr<const Membership> parent,
                           std::vector<uint32_t> ranksInParent) {
  parent_ = std::move(parent);
  ranksInParent_ = std::move(ranksInParent);
}

bool Membership::Fail(const Error& error) {
  if (OwnSlot().failureCode != 0) return false;
  OwnSlot().failure.Set(error.what());
  OwnSlot().failureCode = error.AsHccl();
  return true;
}

std::optional<Error> Membership::FateOf(uint32_t member) const {
  const SegmentHeader& header = segment_->Header();
  if (header.isRefused) return Error(HCCL_E_PARA, header.refusal.Get());
  const RankSlot& slot = SlotOf(member);
  const char* end = EndOf(member);  // First, since a rank says that it failed before it goes.
  if (const int code = slot.failureCode) return Error(code, slot.failure.Get());
  if (!end) return std::nullopt;
  return Error(HCCL_E_REMOTE, Format("rank %u %s", member, end));
}

const char* Membership::EndOf(uint32_t member) const {
  if (member == rank) return nullptr;
  const std::atomic<Presence>& presence = SlotOf(member).presence;
  if (presence == Presence::kAwaited) {
    const auto parent = parent_.lock();
    const bool isLost = parent && parent->EndOf(ranksInParent_[member]);
    return isLost && presence == Presence::kAwaited ? "is gone from the parent communicator"
                                                    : nullptr;
  }
  const bool isAlive = rendezvous_.IsAlive(member);
  if (presence == Presence::kLeft) return "has left the communicator";
  return isAlive || presence == Presence::kAwaited ? nullptr : "has exited or died";
}

void Membership::AnnounceWrite(uint64_t address) {
  const uint32_t owner = segment_->OwnerOf(address);
  if (owner < ranks && owner != rank) SlotOf(owner).Wake();
}

}  // namespace hccl_cpu
