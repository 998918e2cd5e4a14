// The instructions of the vector unit.
#include "model/core.h"
#include "numbers/numbers.h"

namespace cpu_model {
namespace {

constexpr uint64_t kRepeatBytes = 256;

// One instruction over `count` elements, which checks each operand as it hands it out.
class Operands {
 public:
  Operands(const char* what, uint32_t count, Site site)
      : core(Core::Begin(Pipe::kVector, what, site)), count_(count) {}

  const uint8_t* Source(Type type, Local local) { return SourceBytes(local, Bytes(type)); }
  uint8_t* Target(Type type, Local local) { return TargetBytes(local, Bytes(type)); }

  const uint8_t* SourceBytes(Local local, uint64_t bytes) {
    sources_.at(sourceCount_) = core.ReadLocal(local, bytes);
    return sources_[sourceCount_++].Data();
  }

  // After the sources. It may start where one does, unless it would run ahead of it.
  uint8_t* TargetBytes(Local local, uint64_t bytes) {
    const Range target = core.UseLocal(local, bytes, Access::kWrite);
    for (const Range source : sources_) {
      if (source.Overlaps(target) && (source.begin != target.begin || source.end < target.end)) {
        Fail("operand-overlap", "the destination overlaps a source without coinciding with it");
      }
    }
    return target.Data();
  }

  Core& core;

 private:
  uint64_t Bytes(Type type) const { return count_ * SizeOf(type); }

  uint32_t count_;
  std::array<Range, 3> sources_{};
  size_t sourceCount_ = 0;
};

// A second operand, which may be one value for all elements.
class Second {
 public:
  Second(Operands& operands, Type type, const Operand& operand, uint32_t count)
      : repeated_(operand.scalar ? count * SizeOf(type) : 0),
        data_(operand.scalar ? repeated_.data() : operands.Source(type, operand.tensor)) {
    if (operand.scalar) FillArray(type, repeated_.data(), operand.scalar, count);
  }

  const uint8_t* Data() const { return data_; }

 private:
  std::vector<uint8_t> repeated_;
  const uint8_t* data_;
};

}  // namespace

void Combine(const char* name, Operation operation, Type type, Local target, Local a, Operand b,
             uint32_t count, Site site) {
  Operands operands(name, count, site);
  const uint8_t* first = operands.Source(type, a);
  const Second second(operands, type, b, count);
  CombineArrays(operation, type, operands.Target(type, target), first, second.Data(), count);
}

void Fill(Type type, Local target, const void* value, uint32_t count, Site site) {
  FillArray(type, Operands("Duplicate", count, site).Target(type, target), value, count);
}

void Convert(Type to, Local target, Type from, Local source, Rounding rounding, uint32_t count,
             Site site) {
  Operands operands("Cast", count, site);
  const uint8_t* values = operands.Source(from, source);
  ConvertArray(to, operands.Target(to, target), from, values, rounding, count);
}

void Compare(Relation relation, Type type, Local target, Local a, Operand b, uint32_t count,
             Site site) {
  Operands operands("Compare", count, site);
  if (count * SizeOf(type) % kRepeatBytes != 0) {
    Fail("misaligned", "the count of a Compare must cover a multiple of 256 bytes");
  }
  const uint8_t* first = operands.Source(type, a);
  const Second second(operands, type, b, count);
  CompareArrays(relation, type, operands.TargetBytes(target, count / 8), first, second.Data(),
                count);
}

void Select(Selection selection, Type type, Local target, Local mask, Local a, Operand b,
            uint32_t count, Site site) {
  Operands operands("Select", count, site);
  if (operands.core.buffer.UnallocatedBytes() < selection.scratchBytes) {
    Fail("local-overflow", "this mode of Select needs 8 KiB of the local buffer left free");
  }
  const uint64_t size = SizeOf(type);
  const uint64_t period = selection.reusesMask ? kRepeatBytes / size : count;
  const uint8_t* bits = operands.SourceBytes(mask, (std::min<uint64_t>(period, count) + 7) / 8);
  const uint8_t* first = operands.Source(type, a);
  const Second second(operands, type, b, count);
  SelectArrays(type, operands.Target(type, target), bits, period, first, second.Data(), count);
}

}  // namespace cpu_model
