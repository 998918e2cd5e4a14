// The queries that vendor code looks up in libhccl_fwk.so.
#include <hccl/hccl_rank_graph.h>
#include <hccl/hcom.h>

#include <algorithm>
#include <list>

#include "hccl/api/guard.h"
#include "hccl/comm/rank_graph.h"

namespace hccl_cpu {
namespace {

RankGraph GraphOf(HcclComm comm) { return RankGraph(*Communicator::Of(comm)); }

// Callers never give a list back, so each distinct one is kept for the life of the process.
template <typename Item>
void Lend(const std::vector<Item>& list, Item** items, uint32_t* count) {
  static std::mutex mutex;
  static auto* lent = new std::list<std::vector<Item>>;
  NotNull(items, "the pointer for the list");
  NotNull(count, "the pointer for its size");
  const std::lock_guard lock(mutex);
  auto kept = std::find_if(lent->begin(), lent->end(), [&](const std::vector<Item>& other) {
    return other.size() == list.size() &&
           (list.empty() ||
            std::memcmp(other.data(), list.data(), list.size() * sizeof(Item)) == 0);
  });
  if (kept == lent->end()) kept = lent->insert(kept, list);
  *items = kept->data();
  *count = kept->size();
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

HcclResult HcomGetCommHandleByGroup(const char* group, HcclComm* commHandle) {
  return HcclCall([&] {
    NotNull(commHandle, "commHandle");
    *commHandle = Communicator::Named(NotNull(group, "group"));
  });
}

HcclResult HcclRankGraphGetLayers(HcclComm comm, uint32_t** netLayers, uint32_t* netLayerNum) {
  return HcclCall([&] { Lend(GraphOf(comm).Layers(), netLayers, netLayerNum); });
}

HcclResult HcclRankGraphGetTopoTypeByLayer(HcclComm comm, uint32_t netLayer, CommTopo* topoType) {
  return HcclCall([&] { *NotNull(topoType, "topoType") = GraphOf(comm).Kind(netLayer); });
}

HcclResult HcclRankGraphGetRankSizeByLayer(HcclComm comm, uint32_t netLayer, uint32_t* rankNum) {
  return HcclCall(
      [&] { *NotNull(rankNum, "rankNum") = GraphOf(comm).OwnInstance(netLayer).size(); });
}

HcclResult HcclRankGraphGetRanksByLayer(HcclComm comm, uint32_t netLayer, uint32_t** ranks,
                                        uint32_t* rankNum) {
  return HcclCall([&] { Lend(GraphOf(comm).OwnInstance(netLayer), ranks, rankNum); });
}

HcclResult HcclRankGraphGetInstSizeListByLayer(HcclComm comm, uint32_t netLayer,
                                               uint32_t** instSizeList, uint32_t* listSize) {
  return HcclCall([&] { Lend(GraphOf(comm).InstanceSizes(netLayer), instSizeList, listSize); });
}

HcclResult HcclRankGraphGetLinks(HcclComm comm, uint32_t netLayer, uint32_t srcRank,
                                 uint32_t dstRank, CommLink** links, uint32_t* linkNum) {
  return HcclCall([&] { Lend(GraphOf(comm).Links(netLayer, srcRank, dstRank), links, linkNum); });
}
