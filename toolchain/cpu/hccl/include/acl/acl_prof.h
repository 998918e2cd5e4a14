/* The profiler is not modelled. Its functions link, and fail as not supported. */
#ifndef ACL_PROF_H_
#define ACL_PROF_H_

#include <acl/acl_base.h>

#define ACL_PROF_ACL_API 0x0001ull
#define ACL_PROF_TASK_TIME 0x0002ull
#define ACL_PROF_AICORE_METRICS 0x0004ull
#define ACL_PROF_AICPU 0x0008ull
#define ACL_PROF_HCCL_TRACE 0x0020ull
#define ACL_PROF_MSPROFTX 0x0080ull
#define ACL_PROF_RUNTIME_API 0x0100ull

typedef enum aclprofAicoreMetrics {
  ACL_AICORE_ARITHMETIC_UTILIZATION = 0,
  ACL_AICORE_PIPE_UTILIZATION = 1,
  ACL_AICORE_MEMORY_BANDWIDTH = 2,
  ACL_AICORE_L0B_AND_WIDTH = 3,
  ACL_AICORE_RESOURCE_CONFLICT_RATIO = 4,
  ACL_AICORE_MEMORY_UB = 5,
  ACL_AICORE_L2_CACHE = 6,
  ACL_AICORE_PIPE_EXECUTE_UTILIZATION = 7,
  ACL_AICORE_MEMORY_ACCESS = 8,
  ACL_AICORE_NONE = 255
} aclprofAicoreMetrics;

typedef struct aclprofConfig aclprofConfig;
typedef struct aclprofAicoreEvents aclprofAicoreEvents;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

aclError aclprofInit(const char* profilerResultPath, size_t length);
aclError aclprofFinalize(void);
aclprofConfig* aclprofCreateConfig(uint32_t* deviceIdList, uint32_t deviceNums,
                                   aclprofAicoreMetrics aicoreMetrics,
                                   const aclprofAicoreEvents* aicoreEvents,
                                   uint64_t dataTypeConfig);
aclError aclprofDestroyConfig(const aclprofConfig* profilerConfig);
aclError aclprofStart(const aclprofConfig* profilerConfig);
aclError aclprofStop(const aclprofConfig* profilerConfig);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
