// A user's CPU object with a fused kernel.
#pragma once

#include "hccl/base/catalog.h"
#include "hccl/fused/tiling_blocks.h"
#include "hccl/runtime/cpu_object.h"

namespace hccl_cpu {

class FusedObject {
 public:
  explicit FusedObject(const char* path);

  // Throws unless it takes that many addresses, and then the two that every fused kernel takes.
  const cpu_model::Entry& EntryNamed(const char* symbol, uint32_t addresses) const;
  // One that does this on the simulated chip. Without it, the kernel could only call one that
  // would misread its arguments.
  const Superkernel& LinkedSuperkernel(uint32_t opType, const Dtype& type) const;

 private:
  const char* path_;
  const CpuObject object_;
};

}  // namespace hccl_cpu
