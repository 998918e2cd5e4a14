#include "hccl/comm/communicator.h"

#include <unistd.h>

#include <algorithm>

#include "hccl/base/environment.h"
#include "hccl/base/handles.h"
#include "hccl/comm/job.h"
#include "hccl/runtime/context.h"

namespace hccl_cpu {
namespace {

std::vector<Areas> AreasOfAll(const Membership& member) {
  std::vector<Areas> areas;
  for (uint32_t rank = 0; rank < member.ranks; ++rank) {
    areas.push_back(member.Shared().AreasOf(rank));
  }
  return areas;
}

// A table of version 2.0 does not say which of its ranks share a server.
void CheckDevicesDiffer(const Topology& places) {
  for (size_t rank = 0; rank < places.size(); ++rank) {
    const Place& place = places[rank];
    for (size_t other = 0; other < rank && place.levels.empty(); ++other) {
      if (places[other].device != place.device || places[other].server != place.server) continue;
      Throw(HCCL_E_PARA,
            "ranks %zu and %zu are both on device %d of one server; give each its own "
            "(HCCL_CPU_DEVICES sets their number)",
            other, rank, place.device);
    }
  }
}

[[noreturn]] void RefuseSecondJob(uint32_t rank) {
  Throw(HCCL_E_UNAVAIL,
        "another job is also rank %u of this rank table; give each job its own HCCL_CPU_JOB", rank);
}

}  // namespace

void CheckRank(uint32_t rank, uint64_t ranks) {
  if (rank >= ranks) Throw(HCCL_E_PARA, "there is no rank %u among %lu ranks", rank, ranks);
  const Soc& soc = TheMachine().soc;
  if (soc.generation == Generation::kOther) {
    Throw(HCCL_E_NOT_SUPPORT, "the library has no collectives for the %s", soc.name);
  }
  const uint32_t most = soc.generation == Generation::k910B ? soc.serverRanks : kMostRanks;
  if (ranks > most) {
    Throw(HCCL_E_NOT_SUPPORT, "%lu ranks are too many: the simulated %s takes %u", ranks, soc.name,
          most);
  }
}

Communicator::Communicator(const std::string& key, uint32_t rank, int32_t device, Topology topology,
                           const Settings& settings)
    : rank(rank),
      ranks(topology.size()),
      device(device),
      settings(settings),
      member(key, rank, ranks, device, settings),
      key_(key),
      topology_(std::move(topology)),
      launcher_(AreasOfAll(member), rank, rank) {}

HcclComm Communicator::Publish() {
  return handle_ = Handles<Communicator>::Add(shared_from_this());
}

void Communicator::Destroy() {
  Handles<Communicator>::Remove(handle_);
  claim_.reset();
}

void Communicator::CheckIsNew(const std::string& key, uint32_t rank, const Place& place,
                              const Settings& settings, bool isFromTable) {
  for (const auto& other : Handles<Communicator>::All()) {
    const bool isPeer = other->key_ == key && other->rank != rank;
    const std::string& server = other->topology_[other->rank].server;
    if (other->device != place.device || isPeer) continue;
    if (server != place.server && !server.empty() && !place.server.empty()) continue;
    if (isFromTable && other->claim_) {
      Throw(HCCL_E_UNAVAIL,
            "device %d has a communicator from a rank table already; destroy it first, or make "
            "others with HcclCreateSubCommConfig",
            DeviceIdOf(place.device));
    }
    if (other->settings.name != settings.name) continue;
    Throw(HCCL_E_PARA,
          "device %d has a communicator named \"%s\" already; destroy it first, or give this one "
          "another hcclCommName or subCommId",
          DeviceIdOf(place.device), settings.name.c_str());
  }
}

std::shared_ptr<Communicator> Communicator::Of(HcclComm handle) {
  return Handles<Communicator>::Of(NotNull(handle, "the communicator"), "the communicator",
                                   HCCL_E_PARA);
}

HcclComm Communicator::Named(const std::string& name) {
  const int32_t device = CurrentDevice();
  for (const auto& candidate : Handles<Communicator>::All()) {
    if (candidate->device == device && candidate->settings.name == name) return candidate->handle_;
  }
  Throw(HCCL_E_PARA, "device %d has no communicator named \"%s\"", DeviceIdOf(device),
        name.c_str());
}

void Communicator::ClaimRank() {
  claim_.emplace(Format("claim on rank %u of ", rank) + key_);
  const bool isTaken = claim_->IsAlive(0);
  claim_->SetContested(isTaken);
  if (isTaken) RefuseSecondJob(rank);
  claim_->Sign(0);
  claim_->LetOthersIn();
}

// The ranks of two such jobs may have mixed, so the first to be complete must fail too.
void Communicator::AwaitRival() const {
  constexpr double kPatienceSeconds = 2;
  constexpr useconds_t kPause = 20'000;
  std::vector<pid_t> processes(ranks);
  for (uint32_t peer = 0; peer < ranks; ++peer) processes[peer] = member.SlotOf(peer).process;
  const double end = Now() + kPatienceSeconds;
  while (!claim_->IsContested() && Now() < end && MayHaveRival(processes)) usleep(kPause);
  if (claim_->IsContested()) RefuseSecondJob(rank);
}

void Communicator::AwaitAllRanks() {
  member.AwaitAllRanks(settings.connectionSeconds);
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    if (topology_[peer].device < 0) topology_[peer].device = member.SlotOf(peer).device;
  }
  CheckDevicesDiffer(topology_);
}

std::shared_ptr<Communicator> Communicator::Split(const std::vector<uint32_t>& members,
                                                  uint32_t subRank, uint64_t id,
                                                  const HcclCommConfig* config) {
  if (isPart_) {
    Throw(HCCL_E_NOT_SUPPORT, "a sub-communicator cannot be divided; divide its parent instead");
  }
  if (members[subRank] != rank) {
    Throw(HCCL_E_PARA, "rankIds[%u] is %u, but this is rank %u", subRank, members[subRank], rank);
  }
  const Settings own = ReadSettings(config, Format("%s_sub_%lu", settings.name.c_str(), id));
  std::string key = Format("part %s of %lx:", own.name.c_str(), member.Shared().Header().identity);
  Topology places(members.size());
  Ranks listed = 0;
  for (uint32_t i = 0; i < members.size(); ++i) {
    CheckRank(members[i], ranks);
    if (listed & Only(members[i])) Throw(HCCL_E_PARA, "rankIds has rank %u twice", members[i]);
    listed |= Only(members[i]);
    key += Format(" %u", members[i]);
    places[i] = topology_[members[i]];
  }
  CheckIsNew(key, subRank, places[subRank], own, /*isFromTable=*/false);
  // Nobody waits, so a rank may make the same part again before its peers have made the first.
  const std::lock_guard lock(mutex_);
  const size_t earlier = std::count(splits_.begin(), splits_.end(), key);
  const std::shared_ptr<Communicator> part(
      new Communicator(key + Format(" #%zu", earlier), subRank, device, std::move(places), own),
      [parent = weak_from_this()](Communicator* ended) { EndPart(ended, parent.lock()); });
  part->member.SetParent(std::shared_ptr<Membership>(shared_from_this(), &member), members);
  part->isPart_ = true;
  splits_.push_back(key);
  return part;
}

// One that some peer has yet to make is kept, so that the peer finds out that this rank has left.
void Communicator::EndPart(Communicator* part, const std::shared_ptr<Communicator>& parent) {
  std::unique_ptr<Communicator> ended(part);
  part->member.Leave();
  if (!parent) return;
  const std::lock_guard lock(parent->partsMutex_);
  auto& parts = parent->abandonedParts_;
  parts.push_back(std::move(ended));
  const auto isOver = [](const auto& kept) { return kept->member.HaveAllCome(); };
  parts.erase(std::remove_if(parts.begin(), parts.end(), isOver), parts.end());
}

void Communicator::Enqueue(Stream& stream, const char* function, Stream::Task work) {
  if (const std::optional<Error> failure = Failure()) {
    Throw(failure->code, "the communicator has failed: %s", failure->what());
  }
  stream.Issue([self = shared_from_this(), function,
                work = std::make_shared<const Stream::Task>(std::move(work))](Stream& target) {
    const std::lock_guard lock(self->mutex_);
    target.Enqueue([self, function, work, turn = self->turnsGiven_](Stream& running) {
      self->TakeTurn(turn, function, running, *work);
    });
    ++self->turnsGiven_;
  });
}

void Communicator::TakeTurn(uint64_t turn, const char* function, Stream& stream,
                            const Stream::Task& work) {
  turnOver_.WaitUntil([&] { return turnsTaken_ == turn; });
  std::optional<Error> failure = Failure();
  try {
    if (stream.IsCancelled()) {
      Throw(HCCL_E_RUNTIME, "rank %u's stream stopped at a failure, or was destroyed by force",
            rank);
    }
    member.Shared().Enter(stream.ClockBeforeTask());
    if (!failure) work(stream);
    member.Shared().Leave(stream.clock);
  } catch (const std::exception&) {
    if (!failure) failure = CaughtError();
  }
  if (failure && member.Fail(*failure)) {
    Report(Format("%s failed on rank %u: %s", function, rank, failure->what()));
  }
  ++turnsTaken_;
  turnOver_.Notify();
  if (failure) throw *failure;
}

Launcher& Communicator::ForChannel(uint32_t peer, bool receives) {
  std::unique_ptr<Launcher>& channel = channels_[peer][receives];
  if (!channel) {
    std::vector<Areas> ends(2);
    ends[receives] = member.Shared().ChannelEnd(rank, peer, receives);
    ends[!receives] = member.Shared().ChannelEnd(peer, rank, !receives);
    channel = std::make_unique<Launcher>(std::move(ends), receives, rank);
  }
  return *channel;
}

}  // namespace hccl_cpu
