#include "fast/local_memory.h"

#include "numbers/numbers.h"

namespace cpu_model::fast {

template <typename Predicate>
inline void LocalMemory::RemoveIf(Predicate isOver) {
  for (size_t i = loads_.size(); i-- > 0;) {
    if (!isOver(loads_[i])) continue;
    loads_[i] = loads_.back();
    loads_.pop_back();
  }
}

void LocalMemory::Combining::WriteTo(uint8_t* result) const {
  CombineArrays(how.operation, how.type, result, a, b, target.Bytes() / SizeOf(how.type));
}

void LocalMemory::FinishCombining() {
  if (combining_) combining_->WriteTo(combining_->target.Data());
  combining_.reset();
}

void LocalMemory::Combine(Combination how, Range target, Range a, Range b) {
  FinishCombining();
  const Combining work{how, target, ToRead(a), ToRead(b)};
  ToWrite(target);
  const bool hasOnlyLastingSources = work.b != b.Data() && (work.a != a.Data() || a == target);
  if (hasOnlyLastingSources && target.Bytes() >= kLeastPutOffBytes) {
    combining_ = work;
  } else {
    work.WriteTo(target.Data());
  }
}

// Afterwards the tile counts as loaded from there.
bool LocalMemory::CombineInto(Range global, Range local) {
  if (!combining_ || !(combining_->target == local)) return false;
  for (const uint8_t* source : {combining_->a, combining_->b}) {
    if (source != global.Data() && global.Overlaps(Range::At(source, local.Bytes()))) return false;
  }
  FinishLoadsFrom(global);
  combining_->WriteTo(global.Data());
  combining_.reset();
  loads_.push_back({local, global.Data()});
  return true;
}

const uint8_t* LocalMemory::SourceOf(Range local) const {
  for (const Load& load : loads_) {
    if (load.target.Contains(local)) return load.source + (local.begin - load.target.begin);
  }
  return nullptr;
}

const uint8_t* LocalMemory::ToRead(Range local) {
  if (const uint8_t* source = SourceOf(local)) return source;
  if (combining_ && combining_->target.Overlaps(local)) FinishCombining();
  RemoveIf([&](const Load& load) {
    if (!load.target.Overlaps(local)) return false;
    load.CarryOut();
    return true;
  });
  return local.Data();
}

uint8_t* LocalMemory::ToWrite(Range local) {
  if (combining_ && combining_->target.Overlaps(local)) {
    local.Contains(combining_->target) ? combining_.reset() : FinishCombining();
  }
  RemoveIf([&](const Load& load) {
    if (!load.target.Overlaps(local)) return false;
    if (!local.Contains(load.target)) load.CarryOut();
    return true;
  });
  return local.Data();
}

const uint8_t* LocalMemory::ToStore(Range local, Range target) {
  FinishCombining();
  local.Bytes() < kLeastPutOffBytes ? CatchUp() : FinishLoadsFrom(target);
  return ToRead(local);
}

void LocalMemory::FinishLoadsFrom(Range global) {
  RemoveIf([&](const Load& load) {
    if (!global.Overlaps(Range::At(load.source, load.target.Bytes()))) return false;
    load.CarryOut();
    return true;
  });
}

void LocalMemory::CatchUp() {
  FinishCombining();
  for (const Load& load : loads_) load.CarryOut();
  loads_.clear();
}

}  // namespace cpu_model::fast
