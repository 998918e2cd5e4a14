// The environment variables. A value that makes no sense is an HCCL_E_PARA that names the variable.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hccl/base/catalog.h"

namespace hccl_cpu {

constexpr uint32_t kMostDevices = 64;

// The set of devices or ranks, one bit each, that has just this one.
constexpr uint64_t Only(uint32_t member) { return uint64_t{1} << member; }

// Whose kernels run on the checked core. Missing order between streams is found unless kNone.
enum class Checks { kNone, kUser, kAll };

// It is chosen once for the process.
struct SimulatedMachine {
  const Soc& soc;
  uint32_t devices;
  bool isTracing;
  Checks checks;
};

const SimulatedMachine& TheMachine();
// The physical number of each device that the program sees.
const std::vector<int32_t>& VisibleDevices();

// Trimmed. One that is set to nothing counts as not set.
std::string Variable(const char* name);

// These are read for each new communicator.
uint32_t BufferMiBFromEnvironment();
std::optional<uint32_t> DeterminismFromEnvironment();  // 0, 1 or 2, for false, true and strict.
double ExecutionSecondsFromEnvironment();
double ConnectionSecondsFromEnvironment();
void CheckExpansionModeInEnvironment();

}  // namespace hccl_cpu
