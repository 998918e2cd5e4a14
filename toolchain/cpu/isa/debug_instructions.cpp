// The instructions that print, and those that stop a kernel.
#include <cstdarg>
#include <cstdio>

#include "isa/vector_operands.h"
#include "numbers/simd.h"

namespace cpu_model {
namespace {

std::string TextOf(Type type, const Input& values, uint64_t index) {
  if (values.Lacks(index)) return "?";
  return WithType(type, [&](auto example) {
    return std::to_string(+ElementAt<decltype(example)>(values.data, index));
  });
}

}  // namespace

bool IsInKernel() { return Core::Running(); }

void Print(const char* format, ...) {
  va_list values, again;
  va_start(values, format);
  va_copy(again, values);
  std::string text(std::max(std::vsnprintf(nullptr, 0, format, values), 0), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  va_end(values);
  if (IsInKernel()) return Core::Running()->Print(text);
  std::fputs(text.c_str(), stdout);
}

// As on the device, it first waits for all pipes.
void Dump(Type type, Local local, uint64_t address, uint32_t count, uint32_t columns,
          uint32_t label, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "DumpTensor", site);
  core.DrainAll();
  std::vector<uint8_t> copy(address ? count * SizeOf(type) : 0);
  if (address) core.ReadUncached(copy.data(), {address, address + copy.size()});
  const Input values =
      address ? Input{copy.data(), {}, {}} : Operands(core).Source(local, count, SizeOf(type));

  std::string text = "DumpTensor: desc=" + std::to_string(label) +
                     ", position=" + (address ? "GM" : "UB") +
                     ", dump_size=" + std::to_string(count) + "\n";
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t column = i % std::max(columns, 1u);
    text += (column == 0 ? "[" : ", ") + TextOf(type, values, i);
    if (column + 1 >= columns || i + 1 == count) text += "]\n";
  }
  core.Print(text);
}

void Trap(Site site) {
  Core::Begin(Pipe::kScalar, "Trap", site);
  Fail("trap", "the kernel trapped");
}

void Refuse(const char* kind, const char* why, Site site) {
  Core::Begin(Pipe::kScalar, "a call", site);
  Fail(kind, why);
}

}  // namespace cpu_model
