// A communicator's memory with each area mapped apart, so that an overrun reaches no other.
#pragma once

#include <map>
#include <tuple>

#include "isa/mapping.h"
#include "launch/comm_memory.h"

namespace verifier {

class PrivateMemory final : public launch::CommMemory {
 public:
  cpu_model::Range Of(uint32_t rank, launch::Area area, uint64_t bytes) override {
    return areas_.try_emplace({rank, area, bytes}, bytes).first->second.Whole();
  }

 private:
  std::map<std::tuple<uint32_t, launch::Area, uint64_t>, cpu_model::Mapping> areas_;
};

}  // namespace verifier
