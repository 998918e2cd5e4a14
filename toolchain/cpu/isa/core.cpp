#include "isa/core.h"

#include <cstdlib>

#include "numbers/numbers.h"

namespace cpu_model {

[[gnu::noinline]] void Report(const char* kind, const Message& message) {
  ReportAt(kind, message, Core::Running()->current);
}

[[gnu::noinline]] void Report(const char* kind, const Message& message, const Instruction& other) {
  Core::Running()->Report({kind, message.Text(), {Core::Running()->current, other}});
}

[[gnu::noinline]] void ReportAt(const char* kind, const Message& message,
                                const Instruction& culprit) {
  Core::Running()->Report({kind, message.Text(), {culprit}});
}

[[gnu::noinline]] void Fail(const char* kind, const Message& message) {
  Core::Running()->Stop({kind, message.Text(), {Core::Running()->current}});
  std::abort();
}

[[gnu::noinline]] void Fail(const char* kind, const Message& message, const Instruction& other) {
  Core::Running()->Stop({kind, message.Text(), {Core::Running()->current, other}});
  std::abort();
}

Core::Core(const Launch& launch, uint32_t rank, uint32_t block, Range local, bool isChecked)
    : launch(launch),
      isChecked(isChecked),
      current{"start", {}, 0, launch.step, rank, block, Pipe::kScalar},
      buffer(local) {}

[[gnu::noinline]] void Core::ReportMisaligned(Local operand) {
  cpu_model::Report("misaligned", {"a local operand must start on a 32-byte boundary, not ",
                                   operand.offset % kUnitBytes, " bytes past it"});
}

void Core::Accumulate(Range global, const uint8_t* bytes) const {
  const Type type = atomic->type;
  const uint64_t count = global.Bytes() / SizeOf(type);
  CombineArrays(atomic->operation, type, global.Data(), global.Data(), bytes, count);
  if (vector.saturates && type == Type::kHalf) SaturateArray(type, global.Data(), count);
}

}  // namespace cpu_model
