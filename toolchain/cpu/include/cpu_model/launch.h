// What `kernel<<<blocks, 0, stream>>>(arguments)` becomes in a host program.
#pragma once

#include "acl/acl_cpu_launch.h"
#include "cpu_model/object.h"

namespace cpu_model {

// What stands between `<<<` and `>>>`. The second item means nothing to a vector kernel.
struct LaunchShape {
  template <typename Unused = int>
  explicit LaunchShape(uint32_t blocks, Unused = {}, aclrtStream stream = nullptr,
                       const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : blocks(blocks), stream(stream), file(file), line(line) {}

  uint32_t blocks;
  aclrtStream stream;
  const char* file;
  int line;
};

namespace launches {

// The closure is the block of arguments: the runtime copies its bytes, as the device's would.
template <typename Closure>
void Submit(const char* name, const LaunchShape& shape, const Closure& closure) {
  static constexpr Entry kEntry = {
      [](const uint8_t* block) { (*reinterpret_cast<const Closure*>(block))(); }, sizeof(Closure),
      CPU_MODEL_AUTO_SYNC};
  aclrtCpuLaunch(&kEntry, name, shape.blocks, shape.stream, &closure, shape.file, shape.line);
}

// For one known function. Arguments convert as in any call, braces and NULL included.
template <typename... Parameters>
struct Typed {
  void operator()(Parameters... arguments) const {
    Submit(name, shape, [kernel = kernel, arguments...] { kernel(arguments...); });
  }

  void (*kernel)(Parameters...);
  const char* name;
  LaunchShape shape;
};

// For overloads, and for templates that the arguments complete.
template <typename Call>
struct Deduced {
  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    Submit(name, shape, [call = call, arguments...] { call(arguments...); });
  }

  Call call;
  const char* name;
  LaunchShape shape;
};

struct Picker {
  template <typename... Parameters>
  Typed<Parameters...> operator()(void (*kernel)(Parameters...)) const {
    return {kernel, name, shape};
  }

  const char* name;
  LaunchShape shape;
};

template <typename Pick, typename Call>
auto Choose(Pick pick, Call, Picker picker, int) -> decltype(pick(picker)) {
  return pick(picker);
}

template <typename Pick, typename Call>
Deduced<Call> Choose(Pick, Call call, Picker picker, long) {
  return {call, picker.name, picker.shape};
}

}  // namespace launches

// `pick` hands the kernel to its argument, and `call` calls it. The result takes the arguments.
template <typename Pick, typename Call>
auto PrepareLaunch(Pick pick, Call call, const char* name, LaunchShape shape) {
  return launches::Choose(pick, call, {name, shape}, 0);
}

}  // namespace cpu_model
