// What a kernel needs of the model to use raw pointers.
#pragma once

#include "cpu_model/instructions.h"

#pragma GCC visibility push(default)
namespace cpu_model {

constexpr uint64_t kStackBytes = 256 << 10;

// A `__ubuf__` pointer to the tensor, and the tensor from such a pointer to the local buffer's end.
uint64_t AddressOf(Local local);
Local LocalAt(uint64_t address);

// The last two are for code that also makes accesses of which it does not tell. Memory must then
// always hold what that code has written, so they go past the cache.
enum class PointerUse : uint8_t { kRead, kWrite, kReadPastCache, kWritePastCache };

constexpr bool IsWrite(PointerUse use) {
  return use == PointerUse::kWrite || use == PointerUse::kWritePastCache;
}

// These do nothing outside a kernel. `code` is where the access is about to be made.
void AccessThroughPointer(const void* address, uint64_t bytes, PointerUse use, const void* code);
// For an access that a sanitizer is about to report.
void NoteBadAccess(const void* code);

}  // namespace cpu_model
#pragma GCC visibility pop
