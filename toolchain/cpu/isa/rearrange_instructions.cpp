// The vector instructions that move elements in a fixed pattern.
#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

uint64_t PlaceIn(const Walk& walk, uint64_t i, uint64_t j, uint64_t k) {
  return walk.first + i * walk.strides[0] + j * walk.strides[1] + k * walk.strides[2];
}

// Which of the 16 source units fills a place of the target's, and with which of its elements.
struct Origin {
  uint32_t unit;
  uint32_t element;
};

// Units of 32-bit elements are half as long as the list, so each column fills two of them.
Origin TransposedFrom(uint32_t unit, uint32_t place, uint32_t size) {
  return size == 4 ? Origin{unit % 2 * 8 + place, unit / 2} : Origin{place, unit};
}

}  // namespace

void Rearrange(Call call, const Walk& target, const Walk& source, const Shape& shape) {
  Operands operands(BeginVector(call));
  const auto [outer, middle, inner] = shape.counts;
  const uint64_t size = shape.elementBytes;
  if (outer == 0 || middle == 0 || inner == 0) return;
  const uint64_t count = PlaceIn(source, outer - 1, middle - 1, inner - 1) + 1;
  const Input live = operands.Source(source.tensor, count * size);
  Staged copy;  // The target may be the source.
  copy.Append(live, 0, count * size);
  const Input values = copy.AsInput();

  // Adjacent results are written together.
  Staged run;
  uint64_t start = 0;
  for (uint64_t n = 0; n < uint64_t{outer} * middle * inner; ++n) {
    const uint64_t i = n / inner / middle, j = n / inner % middle, k = n % inner;
    const uint64_t place = PlaceIn(target, i, j, k) * size;
    if (place != start + run.bytes.size()) {
      operands.Write({target.tensor, start}, run, Overlap::kInPlace);
      run = {};
      start = place;
    }
    run.Append(values, PlaceIn(source, i, j, k) * size, size);
  }
  operands.Write({target.tensor, start}, run, Overlap::kInPlace);
}

void TransposeUnits(Call call, const UnitList& target, const UnitList& source,
                    uint32_t elementBytes, int64_t repeats) {
  Core& core = BeginVector(call);
  // Of 8-bit elements it takes only one half of each unit.
  const uint32_t bytes = elementBytes == 1 ? kUnitBytes / 2 : kUnitBytes;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const auto at = [&](const UnitList& list, uint32_t unit) {
      // The device applies the stride to a lone repeat too.
      const uint64_t units = (repeats == 1 ? 1 : repeat) * list.stride;
      return Position{list.units[unit],
                      units * kUnitBytes + (list.usesHighHalf ? kUnitBytes - bytes : 0)};
    };
    Operands operands(core);
    std::array<Input, 16> rows;
    std::array<Staged, 16> columns;
    for (uint32_t unit = 0; unit < 16; ++unit)
      rows[unit] = operands.Source(at(source, unit), bytes);
    for (uint32_t unit = 0; unit < 16; ++unit) {
      for (uint32_t place = 0; place < bytes / elementBytes; ++place) {
        const Origin origin = TransposedFrom(unit, place, elementBytes);
        columns[unit].Append(rows[origin.unit], origin.element * elementBytes, elementBytes);
      }
    }
    for (uint32_t unit = 0; unit < 16; ++unit) {
      operands.Write(at(target, unit), columns[unit], Overlap::kAny);
    }
  }
}

void Interleave(Call call, const Local (&targets)[2], const Local (&sources)[2],
                uint32_t elementBytes, int64_t count) {
  Operands operands(BeginVector(call));
  if (count < 0 || count % 2 != 0) Fail("unsupported", "the count must be even");
  const Input a = operands.Source(sources[0], count * elementBytes);
  const Input b = operands.Source(sources[1], count * elementBytes);
  Staged halves[2];
  for (int64_t i = 0; i < count; ++i) {
    halves[i >= count / 2].Append(a, i * elementBytes, elementBytes);
    halves[i >= count / 2].Append(b, i * elementBytes, elementBytes);
  }
  operands.Write(targets[0], halves[0], Overlap::kNone);
  operands.Write(targets[1], halves[1], Overlap::kNone);
}

}  // namespace cpu_model
