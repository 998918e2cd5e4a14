// What the host tells the kernel.
#pragma once

#include "kernel_tiling/hccl_structs.h"

struct ScaleTiling {
  Mc2InitTiling init;  // This one must come first.
  Mc2CcTiling collective;
  uint32_t count;  // Of x, in elements: a multiple of 8, since copies move 32 bytes at a time.
  float factor;
};
