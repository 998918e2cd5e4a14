// What a communicator takes from its config and from the environment.
#pragma once

#include <hccl/hccl_types.h>

#include <string>

namespace hccl_cpu {

struct Settings {
  std::string name;
  uint32_t bufferMiB;  // HCCL_BUFFSIZE. Each rank's buffer is twice as large.
  bool isDeterministic;
  double executionSeconds;
  double connectionSeconds;
};

// `config` may be null.
Settings ReadSettings(const HcclCommConfig* config, const std::string& usualName);

// Of communicators yet to be made. The environment overrides what was set.
uint32_t Determinism();
void SetDeterminism(uint32_t level);

}  // namespace hccl_cpu
