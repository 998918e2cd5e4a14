// The functions of hccl_comm.h that make, describe and destroy communicators.
#include <hccl/hccl_comm.h>

#include "hccl/api/group.h"
#include "hccl/api/guard.h"
#include "hccl/base/environment.h"
#include "hccl/base/random.h"
#include "hccl/comm/job.h"
#include "hccl/comm/rank_table.h"
#include "hccl/runtime/context.h"

namespace hccl_cpu {
namespace {

constexpr std::string_view kRootInfoStart = "hccl-cpu-";

// It is both the key on which the ranks meet and their communicator's usual name.
std::string NewRootInfo() {
  return Format("%s%016lx%016lx", kRootInfoStart.data(), RandomWord(), RandomWord());
}

std::shared_ptr<Communicator> Join(const std::string& key, uint32_t rank, Topology topology,
                                   const Settings& settings, bool isFromTable) {
  if (CallGroup* group = CallGroup::Open()) group->Admit(CallGroup::Kind::kInit);
  Place& place = topology[rank];
  if (place.device >= 0 && place.device != CurrentDevice()) {
    Throw(HCCL_E_UNAVAIL,
          "the rank table puts rank %u on device %d, but this thread uses device %d; choose the "
          "former with aclrtSetDevice, or ASCEND_RT_VISIBLE_DEVICES",
          rank, place.device, CurrentDevice());
  }
  place.device = CurrentDevice();
  Communicator::CheckIsNew(key, rank, place, settings, isFromTable);
  return std::make_shared<Communicator>(key, rank, CurrentDevice(), topology, settings);
}

void AwaitRanks(const std::shared_ptr<Communicator>& communicator) {
  CallGroup* group = CallGroup::Open();
  group ? group->AwaitRanksLater(communicator) : communicator->AwaitAllRanks();
}

void InitFromRootInfo(uint32_t ranks, const HcclRootInfo* rootInfo, uint32_t rank,
                      const HcclCommConfig* config, HcclComm* comm) {
  NotNull(comm, "comm");
  const char* bytes = NotNull(rootInfo, "the root info")->internal;
  CheckRank(rank, ranks);
  const std::string key(bytes, strnlen(bytes, HCCL_ROOT_INFO_BYTES));
  if (key.compare(0, kRootInfoStart.size(), kRootInfoStart) != 0) {
    Throw(
        HCCL_E_PARA,
        "the root info is not from HcclGetRootInfo; get it on one rank and send it to the others");
  }
  const auto communicator = Join(key, rank, Topology(ranks), ReadSettings(config, key), false);
  AwaitRanks(communicator);
  *comm = communicator->Publish();
}

void InitFromTable(const char* path, uint32_t rank, const HcclCommConfig* config, HcclComm* comm) {
  NotNull(comm, "comm");
  const RankTable table = ReadRankTable(NotNull(path, "the rank table's path"));
  CheckRank(rank, table.topology.size());
  const Settings settings = ReadSettings(config, "hccl_world_group");
  const std::vector<JobScope> scopes = JobScopes(path);
  for (const JobScope& scope : scopes) {
    const bool isWidest = &scope == &scopes.back();
    if (!isWidest && CallGroup::Open()) continue;  // Nothing may wait there.
    const std::string key = scope.key + '\0' + settings.name + '\0' + table.content;
    const auto communicator = Join(key, rank, table.topology, settings, true);
    if (!isWidest && communicator->member.WithdrawAfter(scope.seconds)) continue;
    AwaitRanks(communicator);
    communicator->ClaimRank();
    if (!CallGroup::Open()) communicator->AwaitRival();
    *comm = communicator->Publish();
    return;
  }
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo) {
  return HcclCall([&] {
    CurrentDevice();
    *NotNull(rootInfo, "the root info") = {};
    NewRootInfo().copy(rootInfo->internal, HCCL_ROOT_INFO_BYTES);
  });
}

HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                HcclComm* comm) {
  return HcclCall([&] { InitFromRootInfo(nRanks, rootInfo, rank, nullptr, comm); });
}

HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm) {
  return HcclCall(
      [&] { InitFromRootInfo(nRanks, rootInfo, rank, NotNull(config, "the config"), comm); });
}

HcclResult HcclCommInitClusterInfo(const char* clusterInfo, uint32_t rank, HcclComm* comm) {
  return HcclCall([&] { InitFromTable(clusterInfo, rank, nullptr, comm); });
}

HcclResult HcclCommInitClusterInfoConfig(const char* clusterInfo, uint32_t rank,
                                         HcclCommConfig* config, HcclComm* comm) {
  return HcclCall([&] { InitFromTable(clusterInfo, rank, NotNull(config, "the config"), comm); });
}

HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms) {
  return HcclCall([&] {
    NotNull(devices, "devices");
    NotNull(comms, "comms");
    CheckRank(0, ndev);
    Topology topology(ndev);
    uint64_t listed = 0;
    for (uint32_t rank = 0; rank < ndev; ++rank) {
      const uint32_t id = devices[rank];
      if (id >= VisibleDevices().size() || listed & Only(id)) {
        Throw(HCCL_E_PARA,
              "devices[%u] is %d; each must differ and be below %zu (HCCL_CPU_DEVICES)", rank, id,
              VisibleDevices().size());
      }
      listed |= Only(id);
      topology[rank].device = PhysicalDevice(id);
    }
    const std::string key = NewRootInfo();
    const Settings settings = ReadSettings(nullptr, key);
    std::vector<std::shared_ptr<Communicator>> all;
    for (uint32_t rank = 0; rank < ndev; ++rank) {
      all.push_back(
          std::make_shared<Communicator>(key, rank, topology[rank].device, topology, settings));
    }
    for (uint32_t rank = 0; rank < ndev; ++rank) comms[rank] = all[rank]->Publish();
  });
}

HcclResult HcclCreateSubCommConfig(HcclComm* comm, uint32_t rankNum, uint32_t* rankIds,
                                   uint64_t subCommId, uint32_t subCommRankId,
                                   HcclCommConfig* config, HcclComm* subComm) {
  constexpr uint64_t kNotAMember = 0xFFFFFFFF;
  if (!rankIds && subCommId == kNotAMember) return HCCL_SUCCESS;
  return HcclCall([&] {
    const auto parent = Communicator::Of(*NotNull(comm, "comm"));
    if (!rankIds || subCommId == kNotAMember) {
      Throw(HCCL_E_PARA,
            "a rank that is in no sub-communicator passes both no rankIds and the subCommId "
            "0xFFFFFFFF, and a member passes neither");
    }
    NotNull(subComm, "subComm");
    if (subCommRankId >= rankNum || rankNum > parent->ranks) {
      Throw(HCCL_E_PARA, "there is no rank %u among %u out of %u ranks", subCommRankId, rankNum,
            parent->ranks);
    }
    *subComm = parent
                   ->Split({rankIds, rankIds + rankNum}, subCommRankId, subCommId,
                           NotNull(config, "the config"))
                   ->Publish();
  });
}

HcclResult HcclCommDestroy(HcclComm comm) {
  if (!comm) return HCCL_SUCCESS;
  return HcclCall([&] { Communicator::Of(comm)->Destroy(); });
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
  return HcclCall([&] { *NotNull(rankSize, "rankSize") = Communicator::Of(comm)->ranks; });
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return HcclCall([&] { *NotNull(rank, "rank") = Communicator::Of(comm)->rank; });
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
  return HcclCall([&] {
    std::strcpy(NotNull(commName, "commName"), Communicator::Of(comm)->settings.name.c_str());
  });
}

HcclResult HcclCommGetHandleWithName(const char* commName, HcclComm* comm) {
  return HcclCall([&] {
    NotNull(comm, "comm");
    *comm = Communicator::Named(NotNull(commName, "commName"));
  });
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
  return HcclCall([&] {
    const std::optional<Error> failure = Communicator::Of(comm)->Failure();
    *NotNull(asyncError, "asyncError") = failure ? failure->AsHccl() : HCCL_SUCCESS;
  });
}

HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue) {
  return HcclCall([&] {
    if (config != HCCL_DETERMINISTIC) Throw(HCCL_E_PARA, "there is no setting %d", config);
    SetDeterminism(configValue.value);
  });
}

HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue) {
  return HcclCall([&] {
    if (config != HCCL_DETERMINISTIC) Throw(HCCL_E_PARA, "there is no setting %d", config);
    NotNull(configValue, "configValue")->value = Determinism();
  });
}

uint32_t HcclGetCommConfigCapability() { return HCCL_COMM_CONFIG_RESERVED; }
