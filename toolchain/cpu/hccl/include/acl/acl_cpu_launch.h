/* What `hccl-build cc` turns a <<<>>> launch into. CANN has no such function. Valid as C99 and as
 * C++. */
#ifndef ACL_CPU_LAUNCH_H_
#define ACL_CPU_LAUNCH_H_

#include <acl/acl_base.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* `entry` is a cpu_model::Entry, and `arguments` its block, which the call copies. The rest is for
 * reports. `entry`, `name` and `file` must last as long as the process. */
aclError aclrtCpuLaunch(const void* entry, const char* name, uint32_t blocks, aclrtStream stream,
                        const void* arguments, const char* file, int line);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
