// What launches.cpp tells the all-gather of own_kernels.cpp.
#pragma once

#include <stdint.h>

constexpr uint32_t kRanks = 3;

struct Gather {
  void* input;
  void* output;
  void* windows[kRanks];
  void* flags[kRanks];
  uint32_t rank;
  bool waits;
};
