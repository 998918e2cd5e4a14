/* The part of AscendCL that HCCL programs use. Valid as C99 and as C++. */
#ifndef ACL_H_
#define ACL_H_

#include <acl/acl_base.h>
#include <acl/acl_rt.h>

/* The vendor's headers bring these in, and programs rely on it. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The configuration file is not read. */
aclError aclInit(const char* configPath);
aclError aclFinalize(void);

/* Why this thread's last failed call failed, once; otherwise null. */
const char* aclGetRecentErrMsg(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
