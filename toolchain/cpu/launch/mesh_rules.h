// How the hosts of the 950 slice a call, and how many blocks they launch: hcomm's, and hccl's.
#pragma once

#include "launch/choice.h"
#include "launch/request.h"

namespace launch {

struct MeshSlice {
  uint64_t first;        // The elements of a share that earlier slices covered.
  uint64_t count;        // What the kernel gets as `len`.
  uint64_t windowBytes;  // What it can count on.
  uint32_t blocks;
};

inline uint64_t MeshWindowBytes(const Config& config) { return 2 * config.bufferBytes; }

uint32_t MostRanksOnMesh(const Request& request);
std::vector<MeshSlice> SliceOnMesh(const Request& request);
// The block count is that of the first slice.
Choice ChooseOnMesh(const Request& request);

}  // namespace launch
