#include <mc2_hcom_topo_info.h>

#include "hccl/api/guard.h"
#include "hccl/comm/rank_graph.h"

namespace hccl_cpu {
namespace {

std::shared_ptr<Communicator> GroupNamed(const char* group) {
  return Communicator::Of(Communicator::Named(NotNull(group, "group")));
}

// By name, since the numbers agree only for the mesh.
uint32_t TopologyMask(CommTopo kind) {
  switch (kind) {
    case COMM_TOPO_1DMESH:
    case COMM_TOPO_A2AXSERVER:
      return COMM_MESH;
    case COMM_TOPO_CLOS:
      return COMM_SWITCH;
    case COMM_TOPO_910_93:
      return COMM_SWITCH | COMM_RING;
    case COMM_TOPO_310P:
      return COMM_RING;
    case COMM_TOPO_CUSTOM:  // Its links are in a file that the rank table does not name.
    case COMM_TOPO_RESERVED:
      break;
  }
  return COMM_ALG_DEFAULT;
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

namespace Mc2Hcom {

HcclResult MC2HcomTopology::CommGetInstSizeByGroup(const char* group, uint32_t* rankNum) {
  return HcclCall([&] {
    NotNull(rankNum, "rankNum");
    *rankNum = GroupNamed(group)->ranks;
  });
}

HcclResult MC2HcomTopology::TryGetGroupTopoType(const char* group, uint32_t* topoType) {
  return HcclCall([&] {
    NotNull(topoType, "topoType");
    *topoType = TopologyMask(RankGraph(*GroupNamed(group)).Kind(0));
  });
}

HcclResult MC2HcomTopology::CommGetCclBufferSizeByGroup(const char* group, uint64_t* cclBufferSize,
                                                        HcclComm* hcclComm) {
  return HcclCall([&] {
    NotNull(cclBufferSize, "cclBufferSize");
    NotNull(hcclComm, "hcclComm");
    *cclBufferSize = GroupNamed(group)->OwnBuffer().Bytes() / 2;
    *hcclComm = Communicator::Named(group);
  });
}

HcclResult MC2HcomTopology::CommGetGroupLocalWindowSize(const char* group,
                                                        uint64_t* cclBufferSize) {
  return HcclCall([&] {
    NotNull(cclBufferSize, "cclBufferSize");
    *cclBufferSize = GroupNamed(group)->OwnBuffer().Bytes() / 2;
  });
}

HcclResult MC2HcomTopology::CommGetHcclBufferByGroup(const char* group, void** buffer,
                                                     uint64_t* size) {
  return HcclCall([&] {
    NotNull(buffer, "buffer");
    NotNull(size, "size");
    const Range whole = GroupNamed(group)->OwnBuffer();
    *buffer = whole.Data();
    *size = whole.Bytes();
  });
}

}  // namespace Mc2Hcom
