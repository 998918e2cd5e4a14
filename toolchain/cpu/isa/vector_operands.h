// How a vector instruction says what it reads and writes, and which results hold no value.
//
//   Operands operands(core);
//   const Input x = operands.Source(source, count, size);
//   const Output y = operands.Target(target, count, size);
//   ... compute y.data from x.data ...
//   operands.LeaveWithoutValue(y, [&](uint64_t i) { return x.Lacks(i); });
//
// Correct kernels compute on whole units or tiles and then drop the excess. So an input that holds
// no value is no fault here: its results hold none either, and are reported if they are ever used.
#pragma once

#include <optional>
#include <vector>

#include "isa/core.h"
#include "isa/stretches.h"

namespace cpu_model {

struct Input {
  bool Lacks(uint64_t element) const { return !isMissing.empty() && isMissing[element]; }
  bool LacksAny() const { return !isMissing.empty(); }

  const uint8_t* data = nullptr;  // Null for an operand that is absent.
  Range range{};                  // In the local buffer, which `data` need not point into.
  std::vector<bool> isMissing;    // Empty if every element holds a value.
};

// Every element must be written. To keep some, ask for the target in several pieces.
struct Output {
  uint8_t* data;
  Range range;
  uint32_t size;
};

// How a target may overlap the sources that were asked for before it.
enum class Overlap {
  kInPlace,  // It may start where one does, unless it would run ahead of it.
  kNone,
  kAny,
};

// Any number of sources and targets, each checked as it is handed out. Ask for the sources first.
// Elements have `size` bytes.
class Operands {
 public:
  // The stretch serves the forms that take a `Type` and an `Operand`.
  explicit Operands(Core& core, Stretch stretch = {0}) : core_(core), stretch_(stretch) {}

  Input Source(Position at, uint64_t count, uint32_t size) {
    const Range range = Note(at, count * size);
    Input input{core_.Read(range), range, {}};
    for (const Gap& gap : core_.GapsIn(range)) {
      if (!cause_) cause_ = gap.cause.value_or(core_.current);
      input.isMissing.resize(count);
      const auto first = input.isMissing.begin();
      std::fill(first + (gap.range.begin - range.begin) / size,
                first + RoundUp(gap.range.end - range.begin, size) / size, true);
    }
    return input;
  }

  // For a source whose every element must hold a value, such as a list of offsets.
  Input RequiredSource(Position at, uint64_t count, uint32_t size) {
    const Range range = Note(at, count * size);
    return {core_.ReadValues(range), range, {}};
  }

  // An instruction has at most one scalar.
  Input Source(Type type, const Operand& operand) {
    const uint32_t size = SizeOf(type);
    if (operand.scalar) {
      repeated_.resize(stretch_.count * size);
      FillArray(type, repeated_.data(), operand.scalar, stretch_.count);
      return {repeated_.data(), {}, {}};
    }
    return operand.IsAbsent() ? Input{} : Source(stretch_.In(operand, size), stretch_.count, size);
  }

  Output Target(Position at, uint64_t count, uint32_t size, Overlap overlap = Overlap::kInPlace) {
    const Range range = core_.Locate(at.unit, count * size, at.skippedBytes);
    const auto isInTheWay = [&](Range source) {
      const bool isInPlace = source.begin == range.begin && source.end >= range.end;
      return source.Overlaps(range) && (overlap == Overlap::kNone || !isInPlace);
    };
    if (overlap != Overlap::kAny && std::any_of(sources_.begin(), sources_.end(), isInTheWay)) {
      ReportOverlap();
    }
    return {core_.Write(range), range, size};
  }

  Output Target(Type type, const Operand& operand, Overlap overlap = Overlap::kInPlace) {
    const uint32_t size = SizeOf(type);
    return Target(stretch_.In(operand, size), stretch_.count, size, overlap);
  }

  // For work space, which the instruction overwrites with nothing of use.
  void Spoil(Position at, uint64_t bytes) {
    if (bytes > 0) core_.RemoveValues(Target(at, bytes, 1, Overlap::kAny).range, core_.current);
  }

  // `isMissing` takes the index of an element of the output. It is not called if no source lacks a
  // value, so on the fast core never.
  template <typename Predicate>
  void LeaveWithoutValue(const Output& output, Predicate isMissing) {
    if (!cause_) return;
    const uint64_t count = output.range.Bytes() / output.size;
    for (uint64_t first = 0, end = 1; first < count; first = end++) {
      if (!isMissing(first)) continue;
      while (end < count && isMissing(end)) ++end;
      core_.RemoveValues(Range::At(output.data + first * output.size, (end - first) * output.size),
                         *cause_);
    }
  }

  static void ReportOverlap() {
    Report("operand-overlap", "the destination overlaps a source without coinciding with it");
  }

 private:
  Range Note(Position at, uint64_t bytes) {
    return sources_.emplace_back(core_.Locate(at.unit, bytes, at.skippedBytes));
  }

  Core& core_;
  Stretch stretch_;
  std::vector<Range> sources_;
  std::optional<Instruction> cause_;  // Of the first element that a source lacks.
  std::vector<uint8_t> repeated_;
};

}  // namespace cpu_model
