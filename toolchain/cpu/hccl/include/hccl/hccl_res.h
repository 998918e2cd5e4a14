/* A communicator's memory. Valid as C99 and as C++. */
#ifndef HCCL_RES_H_
#define HCCL_RES_H_

#include <hccl/hccl_types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* This rank's, of twice HCCL_BUFFSIZE. Every operator on the communicator may overwrite it. */
HcclResult HcclGetHcclBuffer(HcclComm comm, void** buffer, uint64_t* size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
