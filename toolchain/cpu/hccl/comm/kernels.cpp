#include "hccl/comm/kernels.h"

#include <atomic>
#include <cstring>

#include "hccl/base/environment.h"
#include "hccl/base/error.h"
#include "hccl/runtime/cpu_object.h"

namespace hccl_cpu {
namespace {

const cpu_model::Entry* LoadEntry(const KernelEntry& entry) {
  constexpr const char* kRemedy = "install hcomm-cpu again";
  const std::string path = LibraryFolder() + entry.object;
  const CpuObject object = CpuObject::FromFile(path, HCCL_E_OPEN_FILE_FAILURE, kRemedy);
  if (const cpu_model::Entry* found = object.EntryNamed(entry.symbol)) return found;
  Throw(HCCL_E_OPEN_FILE_FAILURE, "%s lacks %s; %s", path.c_str(), entry.symbol, kRemedy);
}

// The 910_93 has other entries for more than a server. Only its all-to-all serves both.
bool Serves(const KernelEntry& entry, uint32_t ranks) {
  const std::string_view layout = entry.layout;
  if (layout == "crossnode" || layout == "server_v768") return ranks > kServerRanks;
  if (layout != "server" && layout != "server_v16") return true;
  return ranks <= kServerRanks || std::strcmp(entry.op, "all_to_all") == 0;
}

}  // namespace

Kernel FindKernel(const char* op, const Dtype& type, uint32_t ranks) {
  static auto* loaded = new std::atomic<const cpu_model::Entry*>[kKernelEntries.size]();
  for (const uint16_t index : TheMachine().soc.entries) {
    const KernelEntry& entry = kKernelEntries.rows[index];
    if (entry.dataType != type.code || std::strcmp(entry.op, op) != 0) continue;
    if (!Serves(entry, ranks)) continue;
    if (!loaded[index]) loaded[index] = LoadEntry(entry);
    return {&entry, loaded[index]};
  }
  return {};
}

Kernel FindMover(const char* op, const Dtype& type, uint32_t ranks) {
  Kernel kernel = FindKernel(op, type, ranks);
  for (const Dtype& other : kDtypes) {
    if (!kernel && other.bytes == type.bytes) kernel = FindKernel(op, other, ranks);
  }
  return kernel;
}

}  // namespace hccl_cpu
