/* A communicator's memory. Valid as C99 and as C++. */
#ifndef HCCL_RES_H_
#define HCCL_RES_H_

#include <hccl/hccl_types.h>

/* Huawei's other headers, where they are packaged beside this one, expect it to bring these in. */
#if defined(__cplusplus) && __has_include(<hccl/hcomm_res_defs.h>) && __has_include(<securec.h>)
#include <hccl/hcomm_res_defs.h>
#endif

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
