#include "cpu_model/pointers.h"

#include "isa/core.h"

namespace cpu_model {

uint64_t AddressOf(Local local) {
  Core& core = *Core::Running();
  const Range range = Range::At(core.buffer.Whole().Data() + local.offset, local.bytes);
  core.Expose(range);
  return range.begin;
}

// A kernel may also have kept only the offset.
Local LocalAt(uint64_t address) {
  const Range whole = Core::Running()->buffer.Whole();
  const uint64_t offset = address < whole.begin ? address : address - whole.begin;
  const uint64_t start = std::min(offset, whole.Bytes());
  return {static_cast<uint32_t>(start), static_cast<uint32_t>(whole.Bytes() - start)};
}

void AccessThroughPointer(const void* address, uint64_t bytes, PointerUse use, const void* code) {
  if (Core* core = Core::Running())
    core->AccessThroughPointer(Range::At(address, bytes), use, code);
}

void NoteBadAccess(const void* code) {
  if (Core::Running()) Core::Begin(Pipe::kScalar, "plain C++", {}).current.code = code;
}

}  // namespace cpu_model
