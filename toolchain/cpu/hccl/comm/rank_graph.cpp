#include "hccl/comm/rank_graph.h"

#include <strings.h>

#include <algorithm>

#include "hccl/base/environment.h"

namespace hccl_cpu {
namespace {

// As a rank table of version 2.0 spells them.
constexpr std::pair<const char*, CommTopo> kNetTypes[] = {
    {"CLOS", COMM_TOPO_CLOS},
    {"1DMESH", COMM_TOPO_1DMESH},
    {"A3_SERVER", COMM_TOPO_910_93},
    {"A2_AX_SERVER", COMM_TOPO_A2AXSERVER},
    {"TOPO_FILE_DESC", COMM_TOPO_CUSTOM},
};

// For a rank whose table lists no levels. A layer exists only if the one below has several parts.
std::vector<NetLevel> ImpliedLevels(const Place& place, const Topology& all) {
  const bool hasPods = TheMachine().soc.generation == Generation::k910_93;
  bool spansServers = false, spansPods = false;
  for (const Place& other : all) {
    spansServers |= other.server != place.server;
    spansPods |= hasPods && other.superPod != place.superPod;
  }
  std::vector<NetLevel> levels = {{0, place.server, hasPods ? "A3_SERVER" : "1DMESH"}};
  if (spansServers) levels.push_back({1, hasPods ? place.superPod : "", "CLOS"});
  if (spansPods) levels.push_back({2, "", "CLOS"});
  return levels;
}

}  // namespace

RankGraph::RankGraph(const Communicator& communicator) : rank_(communicator.rank) {
  const Topology& places = communicator.Places();
  for (const Place& place : places) {
    levels_.push_back(place.levels.empty() ? ImpliedLevels(place, places) : place.levels);
    devices_.push_back(place.device);
  }
}

std::vector<uint32_t> RankGraph::Layers() const {
  std::vector<uint32_t> layers;
  for (const NetLevel& level : levels_[rank_]) {
    const auto place = std::lower_bound(layers.begin(), layers.end(), level.layer);
    if (place == layers.end() || *place != level.layer) layers.insert(place, level.layer);
  }
  return layers;
}

CommTopo RankGraph::Kind(uint32_t layer) const {
  const char* type = OwnLevel(layer).type.c_str();
  std::string known;
  for (const auto& [name, kind] : kNetTypes) {
    if (strcasecmp(name, type) == 0) return kind;
    known += Format(known.empty() ? "%s" : ", %s", name);
  }
  Throw(HCCL_E_NOT_SUPPORT, "the rank table's net_type \"%s\" is no CommTopo; use one of %s", type,
        known.c_str());
}

std::vector<uint32_t> RankGraph::OwnInstance(uint32_t layer) const {
  return RanksIn(OwnLevel(layer));
}

std::vector<uint32_t> RankGraph::InstanceSizes(uint32_t layer) const {
  OwnLevel(layer);
  std::vector<uint32_t> sizes;
  for (uint32_t rank = 0; rank < levels_.size(); ++rank) {
    const NetLevel* level = LevelOf(rank, layer);
    if (!level) continue;
    const std::vector<uint32_t> members = RanksIn(*level);
    if (members.front() == rank) sizes.push_back(members.size());
  }
  return sizes;
}

std::vector<CommLink> RankGraph::Links(uint32_t layer, uint32_t from, uint32_t to) const {
  OwnLevel(layer);
  if (from == to || std::max(from, to) >= levels_.size()) {
    Throw(HCCL_E_PARA, "the ranks are %u and %u; they must be two of the %zu", from, to,
          levels_.size());
  }
  const NetLevel *source = LevelOf(from, layer), *target = LevelOf(to, layer);
  if (!source || !target || source->instance != target->instance) return {};

  // Kernels reach each other's memory within a server, and within a super-pod of the 910_93.
  const Generation generation = TheMachine().soc.generation;
  const bool isDirect = layer <= (generation == Generation::k910B ? 0 : 1);
  const CommProtocol direct =
      generation == Generation::k950 ? COMM_PROTOCOL_UB_MEM : COMM_PROTOCOL_HCCS;
  std::vector<CommLink> links(1);
  CommLink& link = links[0];
  link.header = {COMM_LINK_VERSION, COMM_LINK_MAGIC_WORD, sizeof(CommLink), 0};
  link.linkAttr.linkProtocol = isDirect ? direct : COMM_PROTOCOL_ROCE;
  link.linkAttr.hop = 1;
  for (const auto& [end, rank] :
       {std::pair{&link.srcEndpointDesc, from}, {&link.dstEndpointDesc, to}}) {
    end->protocol = link.linkAttr.linkProtocol;
    end->commAddr.type = COMM_ADDR_TYPE_ID;
    end->commAddr.id = end->loc.device.devPhyId = devices_[rank];
    end->loc.locType = ENDPOINT_LOC_TYPE_DEVICE;
  }
  return links;
}

const NetLevel* RankGraph::LevelOf(uint32_t rank, uint32_t layer) const {
  for (const NetLevel& level : levels_[rank]) {
    if (level.layer == layer) return &level;
  }
  return nullptr;
}

const NetLevel& RankGraph::OwnLevel(uint32_t layer) const {
  if (const NetLevel* level = LevelOf(rank_, layer)) return *level;
  Throw(HCCL_E_PARA, "rank %u is in no layer %u; HcclRankGraphGetLayers lists its layers", rank_,
        layer);
}

std::vector<uint32_t> RankGraph::RanksIn(const NetLevel& instance) const {
  std::vector<uint32_t> members;
  for (uint32_t rank = 0; rank < levels_.size(); ++rank) {
    const NetLevel* level = LevelOf(rank, instance.layer);
    if (level && level->instance == instance.instance) members.push_back(rank);
  }
  return members;
}

}  // namespace hccl_cpu
