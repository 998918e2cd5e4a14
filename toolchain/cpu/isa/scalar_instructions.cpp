// The scalar unit's access to memory.
#include <cstring>

#include "isa/core.h"
#include "numbers/numbers.h"

namespace cpu_model {

[[gnu::flatten]] void ReadLocal(void* value, Local source, uint64_t offset, uint32_t bytes,
                                Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "GetValue", site);
  std::memcpy(value, core.ReadValues(core.Locate(source.Skip(offset), bytes)), bytes);
}

[[gnu::flatten]] void WriteLocal(Local target, uint64_t offset, const void* value, uint32_t bytes,
                                 Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SetValue", site);
  std::memcpy(core.Write(core.Locate(target.Skip(offset), bytes)), value, bytes);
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

void UpdateGlobal(Call call, Update update, Type type, uint64_t address, void* value,
                  const void* expected) {
  Core& core = Core::Begin(Pipe::kScalar, call.name, call.site);
  const uint64_t size = SizeOf(type);
  if (address % size != 0) Fail("misaligned", "an atomic operand must be aligned to its size");
  const uint64_t old = core.UpdateAtomically({address, address + size}, [&](uint64_t word) {
    auto* bytes = reinterpret_cast<uint8_t*>(&word);
    if (update <= Update::kMin) {
      constexpr Operation kOperations[] = {Operation::kAdd, Operation::kMax, Operation::kMin};
      CombineArrays(kOperations[static_cast<int>(update)], type, bytes, bytes,
                    static_cast<const uint8_t*>(value), 1);
    } else if (update == Update::kExchange || std::memcmp(bytes, expected, size) == 0) {
      std::memcpy(bytes, value, size);
    }
    return word;
  });
  std::memcpy(value, &old, size);
}

void CleanCache(uint64_t address, bool isEntire, Site site) {
  Core::Begin(Pipe::kScalar, "DataCacheCleanAndInvalid", site)
      .CleanCache(isEntire ? Range{0, UINT64_MAX} : Range{address, address + 1});
}

}  // namespace cpu_model
