// The scalar unit's access to memory.
#include <cstring>

#include "isa/core.h"

namespace cpu_model {

void ReadLocal(void* value, Local source, uint32_t bytes, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "GetValue", site);
  std::memcpy(value, core.ReadValues(core.Locate(source, bytes)), bytes);
}

void WriteLocal(Local target, const void* value, uint32_t bytes, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SetValue", site);
  std::memcpy(core.Write(core.Locate(target, bytes)), value, bytes);
}

void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "GetValue", site).ReadCached(value, {source, source + bytes});
}

void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "SetValue", site).WriteCached({target, target + bytes}, value);
}

void ReadPastCache(void* value, uint64_t source, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "ReadGmByPassDCache", site)
      .ReadUncached(value, {source, source + bytes});
}

void WritePastCache(uint64_t target, const void* value, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "WriteGmByPassDCache", site)
      .WriteUncached({target, target + bytes}, value);
}

void CleanCache(uint64_t address, bool isEntire, Site site) {
  Core::Begin(Pipe::kScalar, "DataCacheCleanAndInvalid", site)
      .CleanCache(isEntire ? Range{0, UINT64_MAX} : Range{address, address + 1});
}

}  // namespace cpu_model
