#include "isa/launch.h"

#include "isa/core.h"

namespace cpu_model {

void CallEntry(const Entry& entry, Range arguments) {
  if (entry.argumentBytes > arguments.Bytes()) {
    Fail("bad-arguments", "the entry takes " + std::to_string(entry.argumentBytes) +
                              " bytes of arguments, and its layout has " +
                              std::to_string(arguments.Bytes()));
  }
  Core::Running()->arguments = arguments;
  Core::Running()->autoSync = entry.autoSync;
  entry.run(arguments.Data());
}

void TransferForHost(const char* what, Range target, Range source,
                     std::optional<Combination> combine) {
  if (source.Bytes() == 0) return;
  Core& core = Core::Begin(Pipe::kStore, what, {});
  if (combine) core.atomic = {combine->operation, combine->type, core.current};
  core.Copy(target, source);
  core.atomic.reset();
  core.DrainAll();
}

Launch HostCopy(uint32_t rank, uint8_t* target, Range source) {
  Launch copy;
  const Range range = Range::At(target, source.Bytes());
  copy.grants = {{range, Access::kWrite, "buffer", rank}};
  copy.body = [range, source] { TransferForHost("the host's copy", range, source); };
  return copy;
}

}  // namespace cpu_model
