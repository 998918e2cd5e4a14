// The collective that a fused kernel's tiling data asks for.
#pragma once

#include <vector>

#include "fused_tables.h"

namespace hccl_cpu {

// The one block that the leading Mc2InitTiling lists. Its strings end, and its algConfig is known.
Mc2CcTilingFields ReadCcTiling(const std::vector<uint8_t>& tiling);

}  // namespace hccl_cpu
