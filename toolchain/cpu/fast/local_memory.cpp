#include "fast/local_memory.h"

namespace cpu_model::fast {

template <typename Predicate>
inline void LocalMemory::RemoveIf(Predicate isOver) {
  for (size_t i = loads_.size(); i-- > 0;) {
    if (!isOver(loads_[i])) continue;
    loads_[i] = loads_.back();
    loads_.pop_back();
  }
}

const uint8_t* LocalMemory::SourceOf(Range local) const {
  for (const Load& load : loads_) {
    if (load.target.Contains(local)) return load.source + (local.begin - load.target.begin);
  }
  return nullptr;
}

const uint8_t* LocalMemory::ToRead(Range local) {
  if (const uint8_t* source = SourceOf(local)) return source;
  RemoveIf([&](const Load& load) {
    if (!load.target.Overlaps(local)) return false;
    load.CarryOut();
    return true;
  });
  return local.Data();
}

uint8_t* LocalMemory::ToWrite(Range local) {
  RemoveIf([&](const Load& load) {
    if (!load.target.Overlaps(local)) return false;
    if (!local.Contains(load.target)) load.CarryOut();
    return true;
  });
  return local.Data();
}

const uint8_t* LocalMemory::ToStore(Range local, Range target) {
  RemoveIf([&](const Load& load) {
    const bool canWait = load.target.Contains(local) && local.Bytes() >= kLeastPutOffBytes &&
                         !target.Overlaps(Range::At(load.source, load.target.Bytes()));
    if (!canWait) load.CarryOut();
    return !canWait;
  });
  return ToRead(local);
}

void LocalMemory::CatchUp() {
  for (const Load& load : loads_) load.CarryOut();
  loads_.clear();
}

}  // namespace cpu_model::fast
