// What a host hands to the device. Both the checking machine and the unchecked one run these.
#pragma once

#include <functional>
#include <vector>

#include "model/memory.h"

namespace cpu_model {

struct Chip {
  uint32_t cores;
  uint32_t localBytes;
};

struct Launch {
  std::function<void()> body;  // Run once by each block.
  uint32_t blocks = 1;
  std::vector<Grant> grants;
  bool isFused = false;  // Other code follows it on the same cores, with no drain between.
  uint64_t fusedParameters = 0;
  uint64_t syncFlags = 0;  // Stands in for the hardware behind SyncAll. The machine sets it.
  uint32_t step = 0;
};

// A copy for the host to put into a stream.
Launch HostCopy(uint32_t rank, uint8_t* target, Range source);

}  // namespace cpu_model
