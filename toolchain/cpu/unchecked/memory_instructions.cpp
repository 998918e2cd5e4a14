// Copies and scalar accesses.
#include <cstring>

#include "unchecked/block.h"

namespace cpu_model {
namespace {

using unchecked::At;
using unchecked::Block;
using unchecked::LocalMemory;

void Pad(uint8_t* target, uint64_t bytes, const Padding& padding) {
  const void* value = padding.value ? padding.value : &Block::running->padValue;
  for (uint64_t at = 0; padding.valueBytes > 0 && at < bytes; at += padding.valueBytes) {
    std::memcpy(target + at, value, padding.valueBytes);
  }
}

}  // namespace

void Load(Local target, uint64_t source, Runs runs, Padding padding, Site) {
  const uint64_t end = padding.left + runs.bytes;
  const uint64_t localBytes = RoundUp(end + padding.right, kUnitBytes);
  if (runs.count == 1 && runs.bytes == localBytes && runs.bytes >= LocalMemory::kLeastPutOffBytes) {
    Block::running->WaitIfPolling(source);
    return Block::running->Memory().PutOffLoad(target, {source, source + runs.bytes});
  }
  uint8_t* to = At(target);
  for (uint32_t run = 0; run < runs.count && runs.bytes > 0; ++run) {
    Block::running->Read(to + padding.left, source, runs.bytes);
    Pad(to, padding.left, padding);
    Pad(to + end, localBytes - end, padding);
    source += runs.bytes + runs.sourceGap;
    to += localBytes + runs.targetGap;
  }
}

void Store(uint64_t target, Local source, Runs runs, Site) {
  Block& block = *Block::running;
  const uint8_t* from =
      runs.count == 1 ? block.Memory().ToStore(source, {target, target + runs.bytes}) : At(source);
  for (uint32_t run = 0; run < runs.count && runs.bytes > 0; ++run) {
    block.Write(target, from, runs.bytes, block.atomic ? &*block.atomic : nullptr);
    from += RoundUp(runs.bytes, kUnitBytes) + runs.sourceGap;
    target += runs.bytes + runs.targetGap;
  }
}

void Move(Local target, Local source, Runs runs, Site) {
  LocalMemory& memory = Block::running->Memory();
  if (const uint8_t* global = runs.count == 1 ? memory.SourceOf(source, runs.bytes) : nullptr) {
    return memory.PutOffLoad(target, Range::At(global, runs.bytes));
  }
  for (uint64_t run = 0; run < runs.count; ++run) {
    std::memmove(At(target) + run * (runs.bytes + runs.targetGap),
                 At(source) + run * (runs.bytes + runs.sourceGap), runs.bytes);
  }
}

void SetAtomic(Operation operation, Type type, Site) { Block::running->atomic = {operation, type}; }

void ClearAtomic() { Block::running->atomic.reset(); }

void SetPadding(const void* value, uint32_t bytes) {
  std::memcpy(&Block::running->padValue, value, bytes);
}

void ReadLocal(void* value, Local source, uint32_t bytes, Site) {
  std::memcpy(value, At(source), bytes);
}

void WriteLocal(Local target, const void* value, uint32_t bytes, Site) {
  std::memcpy(At(target), value, bytes);
}

// There is no cache. A loop that polls through one must clean it each time, and waits there.
void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site) {
  std::memcpy(value, reinterpret_cast<const void*>(source), bytes);
}

void CleanCache(uint64_t address, bool /*isEntire*/, Site) {
  Block::running->WaitIfPolling(address);
}

void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site) {
  WritePastCache(target, value, bytes, site);
}

void ReadPastCache(void* value, uint64_t source, uint32_t bytes, Site) {
  Block::running->Read(value, source, bytes);
}

void WritePastCache(uint64_t target, const void* value, uint32_t bytes, Site) {
  Block::running->Memory().CatchUp();
  Block::running->Write(target, value, bytes, nullptr);
}

}  // namespace cpu_model
