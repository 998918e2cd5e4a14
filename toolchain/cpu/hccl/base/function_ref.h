// A callable that is only borrowed. Unlike std::function it never allocates, and compiles quickly.
#pragma once

namespace hccl_cpu {

template <typename Result>
class FunctionRef {
 public:
  template <typename Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable),
        call_([](const void* it) -> Result { return (*static_cast<const Callable*>(it))(); }) {}

  Result operator()() const { return call_(callable_); }

 private:
  const void* callable_;
  Result (*call_)(const void*);
};

}  // namespace hccl_cpu
