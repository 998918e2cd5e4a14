// The scalar unit's access to memory.
#include <cstring>

#include "model/core.h"

namespace cpu_model {

void ReadLocal(void* value, Local source, uint32_t bytes, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "GetValue", site);
  std::memcpy(value, core.ReadLocal(source, bytes).Data(), bytes);
}

void WriteLocal(Local target, const void* value, uint32_t bytes, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SetValue", site);
  std::memcpy(core.UseLocal(target, bytes, Access::kWrite).Data(), value, bytes);
}

void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "GetValue", site)
      .ReadCached(static_cast<uint8_t*>(value), {source, source + bytes});
}

void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "SetValue", site)
      .WriteCached({target, target + bytes}, static_cast<const uint8_t*>(value));
}

void ReadPastCache(void* value, uint64_t source, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "ReadGmByPassDCache", site)
      .ReadUncached(static_cast<uint8_t*>(value), {source, source + bytes});
}

void WritePastCache(uint64_t target, const void* value, uint32_t bytes, Site site) {
  Core::Begin(Pipe::kScalar, "WriteGmByPassDCache", site).Store(target, Range::At(value, bytes));
}

void CleanCache(uint64_t address, bool isEntire, Site site) {
  Core::Begin(Pipe::kScalar, "DataCacheCleanAndInvalid", site)
      .CleanCache(isEntire ? Range{0, UINT64_MAX} : Range{address, address + 1});
}

}  // namespace cpu_model
