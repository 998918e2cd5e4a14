// The kernel objects, which are installed beside this library.
#pragma once

#include "cpu_model/object.h"
#include "hccl/base/catalog.h"

namespace hccl_cpu {

// The most ranks that the kernels of one 910B or 910_93 server take.
constexpr uint32_t kServerRanks = 16;

struct Kernel {
  explicit operator bool() const { return entry; }

  const KernelEntry* entry = nullptr;
  const cpu_model::Entry* launcher = nullptr;
};

// Empty if the chip has no entry for that operator, type and number of ranks. Throws if it has one
// whose object cannot be loaded: nothing stands in for a delivered kernel.
Kernel FindKernel(const char* op, const Dtype& type, uint32_t ranks);
// For an operator that only moves elements, and so can take another type of their size.
Kernel FindMover(const char* op, const Dtype& type, uint32_t ranks);

}  // namespace hccl_cpu
