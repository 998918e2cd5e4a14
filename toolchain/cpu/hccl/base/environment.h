// The environment variables. A value that makes no sense is an HCCL_E_PARA that names the variable.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hccl/base/catalog.h"

namespace hccl_cpu {

constexpr uint32_t kMostDevices = 64;

// The simulated machine, which is chosen once for the process.
struct Machine {
  const Soc& soc;
  uint32_t devices;
  bool isTracing;
};

const Machine& TheMachine();

// These are read for each new communicator.
uint32_t BufferMiBFromEnvironment();
std::optional<uint32_t> DeterminismFromEnvironment();  // 0, 1 or 2, for false, true and strict.
double ExecutionSecondsFromEnvironment();              // 0 for no limit.
double ConnectionSecondsFromEnvironment();
std::string JobFromEnvironment();

}  // namespace hccl_cpu
