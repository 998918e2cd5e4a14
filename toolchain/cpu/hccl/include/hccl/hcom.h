/* Communicators by the name of their group. Valid as C99 and as C++. */
#ifndef HCOM_H_
#define HCOM_H_

#include <hccl/hccl_types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The older name of HcclCommGetHandleWithName. */
HcclResult HcomGetCommHandleByGroup(const char* group, HcclComm* commHandle);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
