#include "hccl/comm/kernels.h"

#include <dlfcn.h>

#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "hccl/base/environment.h"
#include "hccl/base/error.h"

namespace hccl_cpu {
namespace {

char libraryPath[PATH_MAX];

// At once, since the path may be relative and the program may change its directory.
[[gnu::constructor]] void LocateLibrary() {
  Dl_info library;
  if (!dladdr(libraryPath, &library) || !realpath(library.dli_fname, libraryPath)) *libraryPath = 0;
}

const cpu_model::Entry* LoadEntry(const KernelEntry& entry) {
  // Objects take their instructions from this library, which the program may have opened privately.
  dlopen(libraryPath, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  std::string path = libraryPath;
  path = path.substr(0, path.rfind('/') + 1) + entry.object;
  // Privately, because some symbols occur in several objects.
  void* object = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!object) {
    Throw(HCCL_E_OPEN_FILE_FAILURE, "cannot load its kernel: %s; install hcomm-cpu again",
          dlerror());
  }
  const auto* format = static_cast<const uint32_t*>(dlsym(object, "hccl_cpu_object"));
  const void* launcher = dlsym(object, Format("hccl_cpu_entry_%s", entry.symbol).c_str());
  if (!format || *format != cpu_model::kObjectFormat || !launcher) {
    Throw(HCCL_E_OPEN_FILE_FAILURE,
          "%s is not this release's CPU object for %s; install hcomm-cpu again", path.c_str(),
          entry.symbol);
  }
  return static_cast<const cpu_model::Entry*>(launcher);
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
