#include "unchecked/local_memory.h"

namespace cpu_model::unchecked {

template <typename Predicate>
void LocalMemory::RemoveIf(Predicate isOver) {
  for (size_t i = loads_.size(); i-- > 0;) {
    if (!isOver(loads_[i])) continue;
    loads_[i] = loads_.back();
    loads_.pop_back();
  }
}

const uint8_t* LocalMemory::SourceOf(Local local, uint64_t bytes) const {
  const Range wanted = Range::At(start_ + local.offset, bytes);
  for (const Load& load : loads_) {
    if (load.target.Contains(wanted)) return load.source + (wanted.begin - load.target.begin);
  }
  return nullptr;
}

const uint8_t* LocalMemory::ToRead(Local local, uint64_t bytes) {
  if (const uint8_t* source = SourceOf(local, bytes)) return source;
  const Range wanted = Range::At(start_ + local.offset, bytes);
  RemoveIf([&](const Load& load) {
    if (!load.target.Overlaps(wanted)) return false;
    load.CarryOut();
    return true;
  });
  return wanted.Data();
}

uint8_t* LocalMemory::ToWrite(Local local, uint64_t bytes) {
  const Range written = Range::At(start_ + local.offset, bytes);
  RemoveIf([&](const Load& load) {
    if (!load.target.Overlaps(written)) return false;
    if (!written.Contains(load.target)) load.CarryOut();
    return true;
  });
  return written.Data();
}

const uint8_t* LocalMemory::ToStore(Local local, Range target) {
  const Range stored = Range::At(start_ + local.offset, target.Bytes());
  RemoveIf([&](const Load& load) {
    const bool canWait = load.target.Contains(stored) && stored.Bytes() >= kLeastPutOffBytes &&
                         !target.Overlaps(Range::At(load.source, load.target.Bytes()));
    if (!canWait) load.CarryOut();
    return !canWait;
  });
  return ToRead(local, target.Bytes());
}

void LocalMemory::CatchUp() {
  for (const Load& load : loads_) load.CarryOut();
  loads_.clear();
}

}  // namespace cpu_model::unchecked
