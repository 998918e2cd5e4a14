#include "hccl/fused/fused_object.h"

#include "hccl/base/environment.h"
#include "hccl/base/error.h"

namespace hccl_cpu {

FusedObject::FusedObject(const char* path)
    : path_(path),
      object_(CpuObject::FromFile(path, HCCL_E_OPEN_FILE_FAILURE,
                                  "compile it with CPU_MODEL_OBJECT(), as examples/mc2 does")) {}

const cpu_model::Entry& FusedObject::EntryNamed(const char* symbol, uint32_t addresses) const {
  const cpu_model::Entry* entry = object_.EntryNamed(symbol);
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
    if (object_.Defines(candidate.symbol)) return candidate;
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
