// How the 950 host slices a call, and how many blocks it launches.
#pragma once

#include "launch/request.h"

namespace launch {

struct MeshSlice {
  uint64_t first;        // The elements of a share that earlier slices covered.
  uint64_t count;        // What the kernel gets as `len`.
  uint64_t windowBytes;  // What it can count on.
};

inline uint64_t MeshWindowBytes(const Config& config) { return 2 * config.bufferBytes; }

std::vector<MeshSlice> SliceOnMesh(const Request& request);
uint32_t BlocksOnMesh(const Request& request);

}  // namespace launch
