/* Launches a fused kernel, which computes and then calls a delivered superkernel. On a device that
 * is the graph compiler's work, so CANN has no such function. Valid as C99 and as C++. */
#ifndef HCCL_CPU_FUSED_H_
#define HCCL_CPU_FUSED_H_

#include <acl/acl.h>
#include <hccl/hccl_types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* `object` is the path of a CPU object that is linked with the superkernels that it calls. `entry`
 * takes a GM_ADDR for each of `arguments`, one for a copy of `tiling`, and the uint64_t that it
 * hands to the superkernel.
 *
 * `tiling` starts with an Mc2InitTiling that lists one Mc2CcTiling, which names the group, the
 * operator, the reduction and the data type. The superkernel reads from the start of the group's
 * buffer (HcclGetHcclBuffer), of which the kernel may fill a quarter, and writes to `recvBuf`.
 * `count` is the elements of an all-reduce, and otherwise those of one rank's share. */
HcclResult HcclCpuLaunchFused(const char* object, const char* entry, void* const* arguments,
                              uint32_t argumentCount, const void* tiling, uint32_t tilingBytes,
                              void* recvBuf, uint64_t count, aclrtStream stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
