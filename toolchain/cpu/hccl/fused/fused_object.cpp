#include "hccl/fused/fused_object.h"

#include <dlfcn.h>

#include <cstring>

#include "hccl/base/environment.h"
#include "hccl/base/error.h"

namespace hccl_cpu {

// Given no slash, dlopen would search the libraries' folders instead of the current one.
FusedObject::FusedObject(const char* path)
    : path_(path),
      handle_(dlopen(Format(std::strchr(path, '/') ? "%s" : "./%s", path).c_str(), RTLD_NOW)) {
  if (!handle_) Throw(HCCL_E_OPEN_FILE_FAILURE, "cannot load the fused kernel: %s", dlerror());
  const auto* format = static_cast<const uint32_t*>(dlsym(handle_, "hccl_cpu_object"));
  if (!format || *format != cpu_model::kObjectFormat) {
    Throw(HCCL_E_OPEN_FILE_FAILURE,
          "%s is not this release's CPU object; compile it with CPU_MODEL_OBJECT()", path);
  }
}

const cpu_model::Entry& FusedObject::EntryNamed(const char* symbol, uint32_t addresses) const {
  const auto* entry = static_cast<const cpu_model::Entry*>(
      dlsym(handle_, Format("hccl_cpu_entry_%s", symbol).c_str()));
  if (!entry) Throw(HCCL_E_NOT_FOUND, "%s has no CPU_MODEL_ENTRY(%s)", path_, symbol);
  const uint64_t given = (addresses + 2ul) * sizeof(uint64_t);
  if (entry->argumentBytes != given) {
    Throw(HCCL_E_PARA,
          "%s takes %zu bytes of arguments, but %u addresses, the tiling data and the offset for "
          "the superkernel make %lu",
          symbol, entry->argumentBytes, addresses, given);
  }
  return *entry;
}

const Superkernel& FusedObject::LinkedSuperkernel(uint32_t opType, const Dtype& type) const {
  const Soc& soc = TheMachine().soc;
  const std::string_view layout =
      soc.generation == Generation::k950 ? "superkernel_mesh" : "superkernel_server";
  const Superkernel* unlinked = nullptr;
  for (const Superkernel& candidate : kSuperkernels) {
    if (candidate.opType != opType || candidate.dataType != type.code) continue;
    if (candidate.layout != layout) continue;
    if (dlsym(handle_, candidate.symbol)) return candidate;
    unlinked = &candidate;
  }
  if (!unlinked) {
    Throw(HCCL_E_NOT_SUPPORT, "the %s has no superkernel for opType %u on %s", soc.name, opType,
          type.enumerator);
  }
  Throw(HCCL_E_PARA, "%s calls no superkernel for opType %u on %s and the %s, such as %s of %s",
        path_, opType, type.enumerator, soc.name, unlinked->symbol, unlinked->object);
}

}  // namespace hccl_cpu
