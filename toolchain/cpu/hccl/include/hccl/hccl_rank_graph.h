/* How the ranks of a communicator are connected. Valid as C99 and as C++.
 *
 * Each layer of the network divides the ranks into instances: at layer 0, usually the servers.
 * The lists belong to the library, and must be neither changed nor freed. */
#ifndef HCCL_RANK_GRAPH_H_
#define HCCL_RANK_GRAPH_H_

#include <hccl/hccl_res.h>

#define COMM_LINK_MAGIC_WORD 0x0f0e0f0fu
#define COMM_LINK_VERSION 1u

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum CommTopo {
  COMM_TOPO_RESERVED = -1,
  COMM_TOPO_CLOS = 0,
  COMM_TOPO_1DMESH = 1,
  COMM_TOPO_910_93 = 2,
  COMM_TOPO_310P = 3,
  COMM_TOPO_A2AXSERVER = 4,
  COMM_TOPO_CUSTOM = 5
} CommTopo;

typedef struct CommLink {
  CommAbiHeader header;
  EndpointDesc srcEndpointDesc;
  EndpointDesc dstEndpointDesc;
  struct {
    CommProtocol linkProtocol;
    uint8_t hop;
    uint8_t reserved[123];
  } linkAttr;
} CommLink;

/* Those that this rank is in, ascending. */
HcclResult HcclRankGraphGetLayers(HcclComm comm, uint32_t** netLayers, uint32_t* netLayerNum);

/* These three describe this rank's instance. */
HcclResult HcclRankGraphGetTopoTypeByLayer(HcclComm comm, uint32_t netLayer, CommTopo* topoType);
HcclResult HcclRankGraphGetRankSizeByLayer(HcclComm comm, uint32_t netLayer, uint32_t* rankNum);
HcclResult HcclRankGraphGetRanksByLayer(HcclComm comm, uint32_t netLayer, uint32_t** ranks,
                                        uint32_t* rankNum);

/* The size of each instance, in the order of their lowest ranks. */
HcclResult HcclRankGraphGetInstSizeListByLayer(HcclComm comm, uint32_t netLayer,
                                               uint32_t** instSizeList, uint32_t* listSize);

/* One if the two ranks share an instance of the layer, and otherwise none. */
HcclResult HcclRankGraphGetLinks(HcclComm comm, uint32_t netLayer, uint32_t srcRank,
                                 uint32_t dstRank, CommLink** links, uint32_t* linkNum);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
