// The instructions of the vector unit.
#include "model/core.h"
#include "model/numbers.h"

namespace cpu_model {
namespace {

// One instruction over `count` elements, which checks each operand as it hands it out.
class Operands {
 public:
  Operands(uint32_t count, Site site) : core_(*Core::Running()), count_(count), site_(site) {
    core_.pipes.Issue(Pipe::kVector);
  }

  const uint8_t* Source(Type type, Local local) { return Use(type, local, Access::kRead); }
  uint8_t* Target(Type type, Local local) { return Use(type, local, Access::kWrite); }

 private:
  uint8_t* Use(Type type, Local local, Access access) {
    return core_.UseLocal(Pipe::kVector, local, count_ * SizeOf(type), access, site_);
  }

  Core& core_;
  uint32_t count_;
  Site site_;
};

void Repeat(Type type, uint8_t* array, const void* value, uint32_t count) {
  WithType(type, [=](auto element) {
    std::memcpy(&element, value, sizeof(element));
    std::fill_n(reinterpret_cast<decltype(element)*>(array), count, element);
  });
}

}  // namespace

void Combine(Operation operation, Type type, Local target, Local a, Local b, uint32_t count,
             Site site) {
  Operands operands(count, site);
  const uint8_t* first = operands.Source(type, a);
  const uint8_t* second = operands.Source(type, b);
  CombineArrays(operation, type, operands.Target(type, target), first, second, count);
}

void CombineWithScalar(Operation operation, Type type, Local target, Local a, const void* b,
                       uint32_t count, Site site) {
  Operands operands(count, site);
  const uint8_t* first = operands.Source(type, a);
  std::vector<uint8_t> second(count * SizeOf(type));
  Repeat(type, second.data(), b, count);
  CombineArrays(operation, type, operands.Target(type, target), first, second.data(), count);
}

void Fill(Type type, Local target, const void* value, uint32_t count, Site site) {
  Repeat(type, Operands(count, site).Target(type, target), value, count);
}

void Convert(Type to, Local target, Type from, Local source, Rounding rounding, uint32_t count,
             Site site) {
  Operands operands(count, site);
  const uint8_t* values = operands.Source(from, source);
  ConvertArray(to, operands.Target(to, target), from, values, rounding, count);
}

}  // namespace cpu_model
