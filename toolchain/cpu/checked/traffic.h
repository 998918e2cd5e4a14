// Counts the bytes that kernels move to and from global memory, other than through the cache.
#pragma once

#include <map>

#include "checked/observer.h"

namespace cpu_model {

class Traffic final : public Observer {
 public:
  uint64_t Of(uint32_t rank, uint32_t block) const {
    const auto entry = bytes_.find({rank, block});
    return entry == bytes_.end() ? 0 : entry->second;
  }

  void OnGlobalAccess(const CheckedCore&, const GlobalAccess& access) override {
    using Route = GlobalAccess::Route;
    if (access.route == Route::kCache || access.route == Route::kAgent) return;
    bytes_[{access.by.rank, access.by.block}] += access.range.Bytes();
  }

 private:
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> bytes_;
};

}  // namespace cpu_model
