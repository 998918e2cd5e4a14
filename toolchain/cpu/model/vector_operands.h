// The operands of a vector instruction: which of their elements it works on, and their checks.
#pragma once

#include <array>
#include <vector>

#include "model/core.h"
#include "numbers/stretches.h"

namespace cpu_model {

// One stretch of an instruction's operands, each checked as it is handed out.
class Operands {
 public:
  Operands(Core& core, Stretch stretch) : core_(core), stretch_(stretch) {}

  // Null for an operand that is absent.
  const uint8_t* Source(Type type, const Operand& operand) {
    if (operand.scalar) return Repeat(type, operand.scalar);
    return operand.IsAbsent() ? nullptr : SourceBytes(stretch_.UnitOf(operand), Bytes(type));
  }

  const uint8_t* SourceBytes(Local local, uint64_t bytes) {
    sources_.at(sourceCount_) = core_.ReadLocal(local, bytes, stretch_.skippedBytes);
    return sources_[sourceCount_++].Data();
  }

  uint8_t* Target(Type type, const Operand& operand) {
    return TargetBytes(stretch_.UnitOf(operand), Bytes(type));
  }

  // After the sources. It may start where one does, unless it would run ahead of it.
  uint8_t* TargetBytes(Local local, uint64_t bytes) {
    const Range target = core_.UseLocal(local, bytes, Access::kWrite, stretch_.skippedBytes);
    for (const Range source : sources_) {
      if (source.Overlaps(target) && (source.begin != target.begin || source.end < target.end)) {
        FailOnOverlap();
      }
    }
    return target.Data();
  }

  [[noreturn]] static void FailOnOverlap() {
    Fail("operand-overlap", "the destination overlaps a source without coinciding with it");
  }

 private:
  uint64_t Bytes(Type type) const { return stretch_.count * SizeOf(type); }

  const uint8_t* Repeat(Type type, const void* value) {
    repeated_.resize(Bytes(type));
    FillArray(type, repeated_.data(), value, stretch_.count);
    return repeated_.data();
  }

  Core& core_;
  Stretch stretch_;
  std::array<Range, 3> sources_{};
  size_t sourceCount_ = 0;
  std::vector<uint8_t> repeated_;  // An instruction has at most one scalar.
};

}  // namespace cpu_model
