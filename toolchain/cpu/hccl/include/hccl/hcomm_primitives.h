/* What a collective that runs on the AI CPU is made of. That engine is not modelled, so each
 * returns HCCL_E_NOT_SUPPORT. Valid as C99 and as C++. */
#ifndef HCOMM_PRIMITIVES_H_
#define HCOMM_PRIMITIVES_H_

#include <acl/acl_rt.h>
#include <hccl/hcomm_res_defs.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

int32_t HcommLocalCopyOnThread(ThreadHandle thread, void* dst, const void* src, uint64_t len);
int32_t HcommReadOnThread(ThreadHandle thread, ChannelHandle channel, void* dst, const void* src,
                          uint64_t len);
int32_t HcommWriteOnThread(ThreadHandle thread, ChannelHandle channel, void* dst, const void* src,
                           uint64_t len);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
