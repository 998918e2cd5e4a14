// The windows and flag areas of a communicator. Each starts as zeros and lasts as long as it does.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "model/memory.h"

namespace launch {

class CommMemory {
 public:
  cpu_model::Range Of(uint32_t rank, const std::string& purpose, uint64_t bytes) {
    return areas_.try_emplace({rank, purpose, bytes}, bytes).first->second.Whole();
  }

 private:
  std::map<std::tuple<uint32_t, std::string, uint64_t>, cpu_model::Mapping> areas_;
};

}  // namespace launch
