// What the host launches for the kernels that run on one device and take tiling data.
#pragma once

#include <vector>

#include "launch/request.h"

namespace launch {

struct ElementwiseCall {
  const cpu_model::Entry* entry;
  Range x, y, result;
  uint32_t elementBytes;
  uint32_t blockFactor;  // 0 for the host's own choice.
  bool hasKeyWord;       // The 4-word layout.
};

cpu_model::Launch ElementwiseLaunch(const ElementwiseCall& call, uint32_t cores);
cpu_model::Launch MemSetLaunch(const cpu_model::Entry& entry, const std::vector<Range>& regions,
                               uint32_t cores);

}  // namespace launch
