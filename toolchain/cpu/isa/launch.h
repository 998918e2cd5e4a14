// What a host hands to the device. Either core runs these.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cpu_model/object.h"
#include "isa/finding.h"
#include "isa/memory.h"

namespace cpu_model {

struct Chip {
  uint32_t cores;
  uint32_t localBytes;
};

struct Combination {
  Operation operation;
  Type type;
};

struct Launch {
  std::function<void()> body;  // Run once by each block.
  uint32_t blocks = 1;
  bool runsInWaves = false;  // With more blocks than cores, each starts when a core is free.
  // If set, it runs beside the blocks as one more that they do not count, such as a network card.
  std::function<void()> companion;
  std::vector<Grant> grants;
  bool isFused = false;  // Other code follows it on the same cores, with no drain between.
  uint64_t fusedParameters = 0;
  uint32_t step = 0;

  // Only the checked core looks at these two.
  bool hasUnseenPeers = false;  // Ranks that run elsewhere share its memory, and may order it.
  std::function<void(const Instruction&, Range, Access)> onAccess;  // To global memory.
};

// Every body calls its kernel through this, which applies the options that it was compiled with.
void CallEntry(const Entry& entry, Range arguments);

// A copy by the host or a network card, from within a body. It needs no grants, and is complete on
// return. With `combine`, it is an atomic store.
void TransferForHost(const char* what, Range target, Range source,
                     std::optional<Combination> combine = {});

// A copy for the host to put into a stream.
Launch HostCopy(uint32_t rank, uint8_t* target, Range source);

}  // namespace cpu_model
