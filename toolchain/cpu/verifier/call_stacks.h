// The call stacks of a few instructions. Taking all would be slow, so a failed run is repeated with
// the ticks of its parties known.
#pragma once

#include <execinfo.h>

#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "checked/core.h"

namespace verifier {

class CallStacks final : public cpu_model::Observer {
 public:
  bool IsIdle() const { return ticks_.empty(); }
  void Watch(uint64_t tick) { ticks_.insert(tick); }

  void OnIssue(const cpu_model::CheckedCore& core) override {
    if (ticks_.count(core.current.tick) == 0) return;
    void* returns[64];
    const int depth = backtrace(returns, std::size(returns));
    std::vector<const void*>& calls = stacks_[KeyOf(core.current)] = {};
    for (int i = 0; i < depth; ++i) calls.push_back(static_cast<const char*>(returns[i]) - 1);
  }

  // An address within each call, innermost first. It is empty if the tick was not watched.
  const std::vector<const void*>& Of(const cpu_model::Instruction& instruction) {
    return stacks_[KeyOf(instruction)];
  }

 private:
  // Blocks that only spin share one tick.
  using Key = std::tuple<uint64_t, uint32_t, uint32_t, int32_t, const void*>;
  static Key KeyOf(const cpu_model::Instruction& of) {
    return {of.tick, of.rank, of.block, of.site.line, of.code};
  }

  std::set<uint64_t> ticks_;
  std::map<Key, std::vector<const void*>> stacks_;
};

}  // namespace verifier
