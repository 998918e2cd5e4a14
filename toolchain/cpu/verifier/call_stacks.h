// The call stacks of a few instructions. Taking all would be slow, so a failed run is repeated with
// the ticks of its parties known.
#pragma once

#include <dlfcn.h>
#include <execinfo.h>

#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "checked/core.h"

namespace launch {

struct Frame {
  const char* library;
  uint64_t offset;  // Of the call in it.
};

class CallStacks final : public cpu_model::Observer {
 public:
  void Watch(uint64_t tick) { ticks_.insert(tick); }

  void OnIssue(const cpu_model::CheckedCore& core) override {
    const cpu_model::Instruction& act = core.current;
    if (ticks_.count(act.tick) == 0) return;
    void* returns[64];
    const int depth = backtrace(returns, std::size(returns));
    std::vector<Frame>& frames = stacks_[KeyOf(act)] = {};
    for (int i = 0; i < depth; ++i) {
      const char* call = static_cast<const char*>(returns[i]) - 1;
      if (Dl_info library; dladdr(call, &library)) {
        const auto offset = call - static_cast<const char*>(library.dli_fbase);
        frames.push_back({library.dli_fname, static_cast<uint64_t>(offset)});
      }
    }
  }

  // Innermost first, and empty if its tick was not watched.
  const std::vector<Frame>& Of(const cpu_model::Instruction& act) { return stacks_[KeyOf(act)]; }

 private:
  // Blocks that only spin share one tick.
  using Key = std::tuple<uint64_t, uint32_t, uint32_t, int32_t>;
  static Key KeyOf(const cpu_model::Instruction& act) {
    return {act.tick, act.rank, act.block, act.site.line};
  }

  std::set<uint64_t> ticks_;
  std::map<Key, std::vector<Frame>> stacks_;
};

}  // namespace launch
