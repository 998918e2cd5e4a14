// The memory of aclrtMalloc and aclrtMallocHost.
#pragma once

#include <cstdint>
#include <memory>

namespace hccl_cpu {

enum class Side { kDevice, kHost };

void* Allocate(uint64_t bytes, Side side);
void Free(void* memory, Side side);

// Keeps an allocation in place for queued work, even if the program frees it too early.
using Hold = std::shared_ptr<void>;

// Throws `code` if the bytes start in an allocation and run past its end. Other memory passes.
Hold HoldBuffer(const void* buffer, uint64_t bytes, const char* name, int code);

}  // namespace hccl_cpu
