// Memory that one cluster leaves to the next of its thread, which gets it as zeros. A page costs
// far more to get from the system than to clear.
#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "isa/block_memory.h"
#include "isa/mapping.h"
#include "launch/comm_memory.h"

namespace verifier {

std::unique_ptr<cpu_model::BlockMemory> TakeBlockMemory(uint64_t localBytes);
void LeaveBlockMemory(std::vector<std::unique_ptr<cpu_model::BlockMemory>> memories);

// A communicator's memory with each area mapped apart, so that an overrun reaches no other.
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
