// The operands of a vector instruction: which of their elements it works on, and their checks.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/core.h"
#include "numbers/stretches.h"

namespace cpu_model {

struct Input {
  bool Lacks(uint64_t element) const { return !isMissing.empty() && isMissing[element]; }

  const uint8_t* data = nullptr;  // Null for an operand that is absent.
  std::vector<bool> isMissing;    // Empty if every element holds a value.
};

// One stretch of an instruction's operands, each checked as it is handed out.
//
// Correct kernels compute on whole units or tiles and then drop the excess. So an input that holds
// no value is no fault here: its results hold none either, and fail if they are ever used.
class Operands {
 public:
  Operands(Core& core, Stretch stretch) : core_(core), stretch_(stretch) {}

  Input Source(Type type, const Operand& operand) {
    if (operand.scalar) return {Repeat(type, operand.scalar), {}};
    if (operand.IsAbsent()) return {};
    const uint32_t size = SizeOf(type);
    return Read(stretch_.In(operand, size), stretch_.count, size);
  }

  Input SourceBytes(Local local, uint64_t bytes) { return Read({local, 0}, bytes, 1); }

  // After the sources. It may start where one does, unless it would run ahead of it.
  uint8_t* Target(Type type, const Operand& operand) {
    const uint32_t size = SizeOf(type);
    return Write(stretch_.In(operand, size), stretch_.count, size);
  }

  uint8_t* TargetBytes(Local local, uint64_t bytes) { return Write({local, 0}, bytes, 1); }

  // After the target. `isMissing` takes the index of one of its elements.
  template <typename Predicate>
  void LeaveWithoutValue(Predicate isMissing) {
    if (!cause_) return;
    const uint64_t count = target_.Bytes() / targetSize_;
    for (uint64_t first = 0, end = 1; first < count; first = end++) {
      if (!isMissing(first)) continue;
      while (end < count && isMissing(end)) ++end;
      core_.buffer.values.Remove(
          {target_.begin + first * targetSize_, target_.begin + end * targetSize_}, *cause_);
    }
  }

  [[noreturn]] static void FailOnOverlap() {
    Fail("operand-overlap", "the destination overlaps a source without coinciding with it");
  }

 private:
  Input Read(Stretch::Start start, uint64_t count, uint32_t size) {
    const Range range = core_.UseLocal(start.unit, count * size, Access::kRead, start.skippedBytes);
    sources_.at(sourceCount_++) = range;
    Input input{range.Data(), {}};
    for (const Range gap : core_.buffer.values.GapsIn(range)) {
      if (!cause_) cause_ = core_.buffer.values.CauseOf(gap).value_or(core_.current);
      input.isMissing.resize(count);
      const auto first = input.isMissing.begin();
      std::fill(first + (gap.begin - range.begin) / size,
                first + RoundUp(gap.end - range.begin, size) / size, true);
    }
    return input;
  }

  uint8_t* Write(Stretch::Start start, uint64_t count, uint32_t size) {
    target_ = core_.UseLocal(start.unit, count * size, Access::kWrite, start.skippedBytes);
    targetSize_ = size;
    for (const Range source : sources_) {
      if (source.Overlaps(target_) && (source.begin != target_.begin || source.end < target_.end)) {
        FailOnOverlap();
      }
    }
    return target_.Data();
  }

  const uint8_t* Repeat(Type type, const void* value) {
    repeated_.resize(stretch_.count * SizeOf(type));
    FillArray(type, repeated_.data(), value, stretch_.count);
    return repeated_.data();
  }

  Core& core_;
  Stretch stretch_;
  std::array<Range, 3> sources_{};
  size_t sourceCount_ = 0;
  Range target_{};
  uint32_t targetSize_ = 1;
  std::optional<Act> cause_;       // Of the first element that a source lacks.
  std::vector<uint8_t> repeated_;  // An instruction has at most one scalar.
};

}  // namespace cpu_model
