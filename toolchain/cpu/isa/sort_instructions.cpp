// The vector instructions that sort and merge records.
#include <numeric>

#include "isa/vector_operands.h"

namespace cpu_model {
namespace {

struct RecordFormat {
  RecordFormat(const Call& call, Type type)
      : type(type),
        isProposal(call.architecture < Architecture::kC220),
        bytes(isProposal ? 8 * SizeOf(type) : 8),
        scoreOffset(isProposal ? 4 * SizeOf(type) : 0) {}

  // NaN counts as the highest.
  float ScoreOf(const Input& records, uint64_t index) const {
    float score;
    const uint8_t* at = records.data + index * bytes + scoreOffset;
    if (type == Type::kHalf) {
      ConvertArray(Type::kFloat, reinterpret_cast<uint8_t*>(&score), type, at, Rounding::kNone, 1);
    } else {
      std::memcpy(&score, at, sizeof(score));
    }
    return std::isnan(score) ? INFINITY : score;
  }

  bool LacksScore(const Input& records, uint64_t index) const {
    return records.Lacks(index * bytes + scoreOffset);
  }

  Type type;
  bool isProposal;
  uint64_t bytes;
  uint64_t scoreOffset;
};

Staged PairUp(Operands& operands, const Operand& scores, Local indices, uint64_t count) {
  constexpr uint8_t kReserved[2] = {};
  const uint64_t size = SizeOf(scores.type);
  const Input values = operands.Source(scores.tensor, count * size);
  const Input numbers = operands.Source(indices, count * 4);
  Staged records;
  for (uint64_t i = 0; i < count; ++i) {
    records.Append(values, i * size, size);
    records.Append(kReserved, 4 - size, false);
    records.Append(numbers, i * 4, 4);
  }
  return records;
}

// One score without a value leaves the whole order unknown.
void LeaveOrderUnknown(Staged& sorted, uint64_t firstByte) {
  std::fill(sorted.isMissing.begin() + firstByte, sorted.isMissing.end(), true);
}

void MergeOnce(Core& core, const RecordFormat& format, Local target, const MergeLists& sources,
               uint64_t skippedBytes) {
  Operands operands(core);
  const uint32_t lists = __builtin_popcount(sources.validBits);
  std::array<Input, 4> inputs;
  for (uint32_t list = 0; list < lists; ++list) {
    if (sources.lengths[list] == 0) continue;
    inputs[list] = operands.Source(Anywhere(sources.lists[list], 8, skippedBytes),
                                   sources.lengths[list] * format.bytes);
  }

  auto& taken = core.vector.merged = {};
  Staged merged;
  std::optional<uint64_t> unknownFrom;
  for (bool stops = false; !stops;) {
    std::optional<uint32_t> best;
    for (uint32_t list = 0; list < lists; ++list) {
      if (taken[list] == sources.lengths[list]) continue;
      if (format.LacksScore(inputs[list], taken[list]) && !unknownFrom) {
        unknownFrom = merged.bytes.size();
      }
      if (!best ||
          format.ScoreOf(inputs[list], taken[list]) > format.ScoreOf(inputs[*best], taken[*best])) {
        best = list;
      }
    }
    if (!best) break;
    merged.Append(inputs[*best], taken[*best]++ * format.bytes, format.bytes);
    stops = sources.stopsWhenOneEnds && taken[*best] == sources.lengths[*best];
  }
  if (unknownFrom) LeaveOrderUnknown(merged, *unknownFrom);
  operands.Write({target, skippedBytes}, merged, Overlap::kNone);
}

}  // namespace

void SortRuns(Call call, Local target, Operand source, Operand indices, int64_t repeats,
              bool isOneRun) {
  Operands operands(BeginVector(call));
  const RecordFormat format(call, source.type);
  const uint64_t perRepeat = format.isProposal ? 16 : 32;
  const uint64_t count = CheckRepeats(call, repeats) * perRepeat;
  const Staged paired =
      format.isProposal ? Staged{} : PairUp(operands, source, indices.tensor, count);
  const Input records =
      format.isProposal ? operands.Source(source.tensor, count * format.bytes) : paired.AsInput();

  Staged sorted;
  std::vector<uint64_t> order(isOneRun ? count : perRepeat);
  for (uint64_t first = 0; first < count; first += order.size()) {
    std::iota(order.begin(), order.end(), first);
    std::stable_sort(order.begin(), order.end(), [&](uint64_t a, uint64_t b) {
      return format.ScoreOf(records, a) > format.ScoreOf(records, b);
    });
    for (const uint64_t i : order) sorted.Append(records, i * format.bytes, format.bytes);
    const auto lacksScore = [&](uint64_t i) { return format.LacksScore(records, i); };
    if (std::any_of(order.begin(), order.end(), lacksScore)) {
      LeaveOrderUnknown(sorted, first * format.bytes);
    }
  }
  operands.Write(target, sorted, Overlap::kInPlace);
}

void Merge(Call call, Type type, Local target, const MergeLists& sources, int64_t repeats) {
  Core& core = BeginVector(call);
  if (sources.validBits != 0b11 && sources.validBits != 0b111 && sources.validBits != 0b1111) {
    Fail("unsupported", "validBit must be 3, 7 or 15");
  }
  const uint16_t* end = sources.lengths + __builtin_popcount(sources.validBits);
  if (*std::max_element(sources.lengths, end) > 4095) {
    Fail("field-overflow", "a list has more records than its field holds, which is 4095");
  }
  const RecordFormat format(call, type);
  const uint64_t bytes = std::accumulate(sources.lengths, end, uint64_t{0}) * format.bytes;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    MergeOnce(core, format, target, sources, repeat * bytes);
  }
}

uint16_t MergedFrom(uint32_t list) { return Core::Running()->vector.merged[list]; }

}  // namespace cpu_model
