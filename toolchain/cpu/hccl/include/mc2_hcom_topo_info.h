// What the host side of a fused (MC2) operator asks about its group. Link with -lhccl.
#ifndef MC2_HCOM_TOPOLOGY_H
#define MC2_HCOM_TOPOLOGY_H

#include <hccl/hccl_rank_graph.h>
#include <hccl/hcom.h>

// The bits of a topology mask. They are not CommTopo's numbers.
static constexpr uint32_t COMM_ALG_DEFAULT = 0;
static constexpr uint32_t COMM_MESH = 1;
static constexpr uint32_t COMM_SWITCH = 2;
static constexpr uint32_t COMM_RING = 4;
static constexpr uint32_t COMM_PAIRWISE = 8;

static constexpr uint32_t COMM_IS_NOT_SET_DEVICE = 0;

namespace Mc2Hcom {

// `group` names a communicator of the calling thread's device. A method that fails writes nothing:
// HCCL_E_PARA means that there is no such group, and HCCL_E_PTR that an argument is null.
class __attribute__((visibility("default"))) MC2HcomTopology {
 public:
  MC2HcomTopology() = delete;

  // The ranks of the whole group.
  static HcclResult CommGetInstSizeByGroup(const char* group, uint32_t* rankNum);
  // The mask of layer 0.
  static HcclResult TryGetGroupTopoType(const char* group, uint32_t* topoType);
  // These two give half of the buffer's size, in bytes.
  static HcclResult CommGetCclBufferSizeByGroup(const char* group, uint64_t* cclBufferSize,
                                                HcclComm* hcclComm);
  static HcclResult CommGetGroupLocalWindowSize(const char* group, uint64_t* cclBufferSize);
  // The whole buffer, as HcclGetHcclBuffer gives it.
  static HcclResult CommGetHcclBufferByGroup(const char* group, void** buffer, uint64_t* size);
};

}  // namespace Mc2Hcom

#endif
