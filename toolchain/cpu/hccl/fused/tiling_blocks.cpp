#include "hccl/fused/tiling_blocks.h"

#include <cstring>

#include "hccl/base/error.h"

namespace hccl_cpu {
namespace {

template <typename Block>
Block BlockAt(const std::vector<uint8_t>& tiling, uint64_t offset, const char* name) {
  Block block;
  if (offset + sizeof(block) > tiling.size()) {
    Throw(HCCL_E_PARA, "the %s at offset %lu passes the end of the tiling data, of %zu bytes", name,
          offset, tiling.size());
  }
  std::memcpy(&block, tiling.data() + offset, sizeof(block));
  return block;
}

template <size_t kBytes>
void CheckEnds(const char (&text)[kBytes], const char* name) {
  if (strnlen(text, kBytes) < kBytes) return;
  Throw(HCCL_E_PARA, "%s has no terminating zero; it may have %zu bytes", name, kBytes - 1);
}

}  // namespace

Mc2CcTilingFields ReadCcTiling(const std::vector<uint8_t>& tiling) {
  const auto init = BlockAt<Mc2InitTilingFields>(tiling, 0, "Mc2InitTiling");
  if (init.version != kInitTilingVersion || init.mc2HcommCnt == 0) {
    Throw(HCCL_E_PARA,
          "the tiling data must start with an Mc2InitTiling that lists an Mc2CcTiling; fill both "
          "with Mc2CcTilingConfig");
  }
  if (init.mc2HcommCnt > 1) {
    Throw(HCCL_E_NOT_SUPPORT, "the Mc2InitTiling lists %u collectives; a launch takes one",
          init.mc2HcommCnt);
  }
  const auto block = BlockAt<Mc2CcTilingFields>(tiling, init.offset[0], "Mc2CcTiling");
  CheckEnds(block.groupName, "groupName");
  CheckEnds(block.algConfig, "algConfig");
  for (const char* known : kAlgConfigs) {
    if (std::strcmp(block.algConfig, known) == 0) return block;
  }
  Throw(HCCL_E_PARA, "unknown algConfig \"%s\"; `hccl-build tiling show Mc2CcTiling` lists all",
        block.algConfig);
}

}  // namespace hccl_cpu
