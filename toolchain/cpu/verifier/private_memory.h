// A communicator's memory with each area mapped apart, so that an overrun reaches no other.
#pragma once

#include <map>
#include <tuple>

#include "isa/mapping.h"
#include "launch/comm_memory.h"

namespace verifier {

// A page costs far more to get from the system than to clear. So the next communicator of the
// process takes over the areas of this one.
class PrivateMemory final : public launch::CommMemory {
 public:
  ~PrivateMemory();
  cpu_model::Range Of(uint32_t rank, launch::Area area, uint64_t bytes) override;

 private:
  using Areas = std::map<std::tuple<uint32_t, launch::Area, uint64_t>, cpu_model::Mapping>;

  static Areas& Spare();

  Areas areas_;
};

}  // namespace verifier
