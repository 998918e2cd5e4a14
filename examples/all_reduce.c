// Four ranks add up 1, 2, 3 and 4. A call that fails says why on standard error.
#include <hccl/hccl.h>
#include <stdio.h>

int main(void) {
  int32_t devices[4] = {0, 1, 2, 3};
  HcclComm comms[4];
  aclrtStream streams[4];
  void* buffers[4];
  if (aclInit(NULL) || HcclCommInitAll(4, devices, comms)) return 1;

  for (int rank = 0; rank < 4; ++rank) {  // Calls only queue work, so one thread can drive all.
    const float value = rank + 1;
    aclrtSetDevice(devices[rank]);
    aclrtCreateStream(&streams[rank]);
    aclrtMalloc(&buffers[rank], sizeof value, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(buffers[rank], sizeof value, &value, sizeof value, ACL_MEMCPY_HOST_TO_DEVICE);
    if (HcclAllReduce(buffers[rank], buffers[rank], 1, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM,
                      comms[rank], streams[rank]))
      return 1;
  }
  for (int rank = 0; rank < 4; ++rank) {
    float sum;
    aclrtSetDevice(devices[rank]);
    if (aclrtSynchronizeStream(streams[rank])) return 1;
    aclrtMemcpy(&sum, sizeof sum, buffers[rank], sizeof sum, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("rank %d: %g\n", rank, sum);
    HcclCommDestroy(comms[rank]);
  }
  return aclFinalize();
}
