// A second file of the program, which launches a kernel of the first.
#include "acl/acl.h"

extern "C" __global__ __aicore__ void plain(GM_ADDR row, GM_ADDR unused, int32_t value);

void LaunchElsewhere(int32_t* row, aclrtStream stream) {
  plain<<<1, 0, stream>>>((uint8_t*)row, nullptr, 9);
}
