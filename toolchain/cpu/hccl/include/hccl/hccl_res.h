/* A communicator's memory, and the channels that open its peers' memory to a kernel of your own.
 * Valid as C99 and as C++. */
#ifndef HCCL_RES_H_
#define HCCL_RES_H_

#include <acl/acl_rt.h>
#include <hccl/hccl_types.h>
#include <hccl/hcomm_res_defs.h>

#define HCCL_RES_TAG_MAX_LEN 255u
#define HCCL_CHANNEL_MAGIC_WORD 0x0f0f0f0fu
#define HCCL_CHANNEL_VERSION 1u

typedef void* HcclMemHandle;

/* HcclChannelDescInit must fill it first. Only the peer and the memory count on the CPU. */
typedef struct HcclChannelDesc {
  CommAbiHeader header;
  uint32_t remoteRank;
  CommProtocol channelProtocol;
  EndpointDesc localEndpoint;
  EndpointDesc remoteEndpoint;
  uint32_t notifyNum;
  HcclMemHandle* memHandles; /* What the peer may use, besides this rank's buffer. */
  uint32_t memHandleNum;
  uint8_t raws[128];
} HcclChannelDesc;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* This rank's, of twice HCCL_BUFFSIZE. Every operator on the communicator may overwrite it. */
HcclResult HcclGetHcclBuffer(HcclComm comm, void** buffer, uint64_t* size);

/* Named memory that lasts as long as the communicator. Get gives HCCL_E_NOT_FOUND until then. */
HcclResult HcclEngineCtxCreate(HcclComm comm, const char* ctxTag, CommEngine engine, uint64_t size,
                               void** ctx);
HcclResult HcclEngineCtxGet(HcclComm comm, const char* ctxTag, CommEngine engine, void** ctx,
                            uint64_t* size);
HcclResult HcclEngineCtxCopy(HcclComm comm, CommEngine engine, const char* ctxTag,
                             const void* srcCtx, uint64_t size, uint64_t dstCtxOffset);
HcclResult HcclEngineCtxDestroy(HcclComm comm, const char* ctxTag, CommEngine engine);

/* Device memory only, and at most 64 times. */
HcclResult HcclCommMemReg(HcclComm comm, const char* memTag, const CommMem* mem,
                          HcclMemHandle* memHandle);

/* For COMM_ENGINE_AIV only. Returns once each peer has acquired its channel to this rank. */
HcclResult HcclChannelAcquire(HcclComm comm, CommEngine engine, const HcclChannelDesc* channelDescs,
                              uint32_t channelNum, ChannelHandle* channels);
HcclResult HcclChannelGetHcclBuffer(HcclComm comm, ChannelHandle channel, void** buffer,
                                    uint64_t* size);
/* The peer's buffer, then what it has offered. The lists last until the next HcclChannelAcquire. */
HcclResult HcclChannelGetRemoteMems(HcclComm comm, ChannelHandle channel, uint32_t* memNum,
                                    CommMem** remoteMems, char*** memTags);

#pragma GCC visibility pop

/* With all bits set, each enum is its RESERVED member. */
static inline HcclResult HcclChannelDescInit(HcclChannelDesc* channelDesc, uint32_t descNum) {
  const CommAbiHeader header = {HCCL_CHANNEL_VERSION, HCCL_CHANNEL_MAGIC_WORD,
                                sizeof(HcclChannelDesc), 0};
  if (!channelDesc && descNum > 0) return HCCL_E_PTR;
  for (; descNum > 0; --descNum, ++channelDesc) {
    memset(channelDesc, 0xFF, sizeof(*channelDesc));
    channelDesc->header = header;
    channelDesc->notifyNum = channelDesc->memHandleNum = 0;
    channelDesc->memHandles = NULL;
  }
  return HCCL_SUCCESS;
}

#ifdef __cplusplus
}
#endif

#endif
