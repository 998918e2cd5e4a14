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

#include "isa/stretches.h"

namespace cpu_model {

inline Core& BeginVector(const Call& call) {
  return Core::Begin(Pipe::kVector, call.name, call.site);
}

struct Input {
  bool Lacks(uint64_t element) const { return !isMissing.empty() && isMissing[element]; }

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

// Results that wait until all sources are read.
struct Staged {
  // The input's elements must be bytes.
  void Append(const Input& input, uint64_t first, uint64_t count) {
    bytes.insert(bytes.end(), input.data + first, input.data + first + count);
    for (uint64_t i = first; i < first + count; ++i) isMissing.push_back(input.Lacks(i));
  }

  void Append(const void* value, uint64_t count, bool lacksValue) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(value),
                 static_cast<const uint8_t*>(value) + count);
    isMissing.resize(bytes.size(), lacksValue);
  }

  Input AsInput() const { return {bytes.data(), {}, isMissing}; }

  std::vector<uint8_t> bytes;
  std::vector<bool> isMissing;
};

// All elements of an operand, side by side. Those that the mask leaves out keep their place.
struct Collected {
  enum State : uint8_t { kLeftOut, kHasValue, kLacksValue };

  std::vector<uint8_t> bytes;
  std::vector<State> states;
};

// How a target may overlap the sources that were asked for before it.
enum class Overlap {
  kInPlace,  // It may overwrite a source, but never runs ahead of it.
  kNone,
  kAny,
};

// Any number of sources and targets, each checked as it is handed out. Ask for the sources first.
// Elements have `size` bytes.
class Operands {
 public:
  explicit Operands(Core& core) : core_(core) { sources_.reserve(kUsualSources); }

  Input Source(Position at, uint64_t count, uint32_t size = 1);
  Input Source(const Operand& operand, Stretch stretch);
  Collected Collect(const Operand& operand, const Lanes& lanes);

  Output Target(Position at, uint64_t count, uint32_t size, Overlap overlap = Overlap::kInPlace);
  Output Target(const Operand& operand, Stretch stretch);
  void Write(Position at, const Staged& results, Overlap overlap);
  // For work space, which the instruction overwrites with nothing of use.
  void Spoil(Position at, uint64_t bytes);

  // `isMissing` takes the index of an element of the output. It is not called if no source lacks a
  // value, so on the fast core never.
  template <typename Predicate>
  void LeaveWithoutValue(const Output& output, Predicate isMissing) {
    if (!cause_) return;
    const uint64_t count = output.range.Bytes() / output.size;
    for (uint64_t first = 0, end = 1; first < count; first = end++) {
      if (!isMissing(first)) continue;
      while (end < count && isMissing(end)) ++end;
      core_.RemoveValues(
          {output.range.begin + first * output.size, output.range.begin + end * output.size},
          *cause_);
    }
  }

  static void ReportOverlap() {
    Report("operand-overlap", "the destination overlaps a source without coinciding with it");
  }

 private:
  static constexpr size_t kUsualSources = 3;

  Core& core_;
  std::vector<Range> sources_;
  std::optional<Instruction> cause_;  // Of the first element that a source lacks.
  std::vector<std::vector<uint8_t>> repeatedScalars_;
};

}  // namespace cpu_model
