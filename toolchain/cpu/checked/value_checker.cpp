#include "checked/value_checker.h"

#include "checked/core.h"
#include "checked/grants.h"

namespace cpu_model {
namespace {

constexpr const char* kUnwritten = "unwritten-data";

// Where a part of `from` lies in its copy `to`.
Range Shift(Range part, Range from, Range to) {
  return Range::At(to.Data() + (part.begin - from.begin), part.Bytes());
}

}  // namespace

void ValueChecker::OnLocalAccess(const CheckedCore&, Range range, Access access) {
  if (emptyLoad_ && emptyLoad_->local.Overlaps(range)) emptyLoad_.reset();
  if (access == Access::kWrite) held_.Add(range);
}

void ValueChecker::OnGlobalAccess(const CheckedCore& core, const GlobalAccess& access) {
  using Route = GlobalAccess::Route;
  const bool isWrite = access.access == Access::kWrite;
  if (access.route == Route::kCopyEngine && !isWrite) return OnLoad(core, access);
  const bool isUsed = isWrite ? access.isAtomic : access.route != Route::kAgent;
  if (isUsed && unwritten_.Overlaps(access.range)) {
    const Range gap = unwritten_.Within(access.range).front();
    Report(kUnwritten, std::string(isWrite ? "combines with " : "reads ") +
                           Describe(core.launch.grants, gap) + ", which nothing has written");
  }
  if (!isWrite) return;
  if (access.route == Route::kCopyEngine) return OnStore(access);
  std::vector<Range> gaps;
  if (access.route == Route::kAgent) gaps = unwritten_.Within(access.Local());
  unwritten_.Remove(access.range);
  for (const Range gap : gaps) unwritten_.Add(Shift(gap, access.Local(), access.range));
}

void ValueChecker::OnLoad(const CheckedCore& core, const GlobalAccess& load) {
  const Range local = load.Local();
  held_.Add(local);
  const std::vector<Range> gaps = unwritten_.Within(load.range);
  for (const Range gap : gaps) Remove({Shift(gap, load.range, local), load.by, gap.begin});
  if (gaps.size() == 1 && gaps.front().Contains(load.range)) {
    emptyLoad_ = losses_.front();
  } else if (emptyLoad_ && local.Contains(emptyLoad_->local)) {
    // Such a load can serve no purpose, so its address is probably wrong.
    const Loss loss = *std::exchange(emptyLoad_, std::nullopt);
    const Range source{loss.source, loss.source + loss.local.Bytes()};
    Core::Running()->Report({kUnwritten,
                             "loads only bytes that nothing has written, at " +
                                 Describe(core.launch.grants, source) +
                                 ", and the next load replaces them",
                             {loss.cause, load.by}});
  }
}

void ValueChecker::OnStore(const GlobalAccess& store) {
  const Range local = store.Local();
  unwritten_.Remove(store.range);
  if (IsPaddedFlag(local)) return;
  for (const Gap& gap : GapsIn(local)) {
    // To change a part of a tile, a kernel may load all of it and put the rest back as it was.
    const Range target = Shift(gap.range, local, store.range);
    const Loss* loss = LossOf(gap.range);
    if (!loss || !loss->local.Contains(gap.range) ||
        loss->source + (gap.range.begin - loss->local.begin) != target.begin) {
      return ReportUse(local, gap.range);
    }
    unwritten_.Add(target);
  }
}

// A flag travels as whole units, of which only the start is set.
bool ValueChecker::IsPaddedFlag(Range local) const {
  if (local.Bytes() > kFlagBytes || local.Bytes() % kUnitBytes != 0) return false;
  if (local.Bytes() == kUnitBytes) return held_.Overlaps(local);
  return held_.Overlaps(local) && !held_.Overlaps({local.begin + sizeof(uint64_t), local.end}) &&
         !LossOf(local);
}

std::vector<Gap> ValueChecker::GapsIn(Range local) const {
  std::vector<Gap> gaps;
  if (held_.Contains(local)) return gaps;
  std::vector<Range> parts = held_.Within(local);
  parts.push_back({local.end, local.end});
  for (const Range part : parts) {
    if (const Range gap{local.begin, part.begin}; gap.Bytes() > 0) {
      const Loss* loss = LossOf(gap);
      gaps.push_back({gap, loss ? std::optional(loss->cause) : std::nullopt});
    }
    local.begin = part.end;
  }
  return gaps;
}

void ValueChecker::Require(Range local) const {
  if (!held_.Contains(local)) ReportUse(local, GapsIn(local).front().range);
}

void ValueChecker::Remove(const Loss& loss) {
  constexpr size_t kLossesKept = 256;
  if (loss.local.Bytes() == 0) return;
  held_.Remove(loss.local);
  if (losses_.size() == kLossesKept) losses_.pop_back();
  losses_.push_front(loss);
}

const ValueChecker::Loss* ValueChecker::LossOf(Range gap) const {
  for (const Loss& loss : losses_) {
    if (loss.local.Overlaps(gap)) return &loss;
  }
  return nullptr;
}

void ValueChecker::ReportUse(Range operand, Range gap) const {
  const std::string which = "reads " + std::to_string(gap.Bytes()) + " bytes, at offset " +
                            std::to_string(gap.begin - operand.begin) + " of its operand, ";
  const Loss* loss = LossOf(gap);
  if (!loss) return Report(kUnwritten, which + "that nothing has written");
  Report(kUnwritten,
         which + (loss->source ? "that came from global memory that nothing has written"
                               : "that an earlier call left without a value"),
         loss->cause);
}

}  // namespace cpu_model
