// What a kernel can ask of the vector unit. The model's library implements these.
#pragma once

#include "cpu_model/instructions.h"

#pragma GCC visibility push(default)
namespace cpu_model {

// Functions of one element from each source. The first ones are those of `Operation`.
enum class Function : uint8_t {
  kAdd,
  kSub,
  kMul,
  kMax,
  kMin,
  kAnd,
  kOr,
  kCopy,
  kRamp,  // The first source plus the second times the element's index.
  kAbs,
  kNegate,
  kRelu,
  kLeakyRelu,
  kNot,
  kXor,
  kShiftLeft,
  kShiftRight,
  kDivide,
  kReciprocal,
  kSqrt,
  kRsqrt,
  kExp,
  kLn,
  kAddRelu,
  kSubRelu,
  kAbsSub,
  kExpSub,
  kSigmoid,
  kSwish,
  kGelu,
  kErf,
  kTanh,
  kSin,
  kCos,
  kPower,
  kSign,
  kFloor,
  kCeiling,
  kRint,
  kTruncate,
  // These also read the target.
  kMulAddTarget,
  kMulTargetAdd,
  kMulTargetAddRelu,
};

enum class Relation : uint8_t { kLess, kGreater, kEqual, kAtMost, kAtLeast, kUnequal };

enum class Rounding : uint8_t {
  kNone,
  kNearestEven,
  kFloor,
  kCeiling,
  kNearestAway,
  kTruncate,
  kOdd,
};

// A tensor, unless there is a scalar. Strides are in units of 32 bytes.
struct Operand {
  bool IsAbsent() const { return type == Type::kOther; }

  Type type = Type::kOther;
  Local tensor = {};
  uint16_t blockStride = 1;
  uint16_t repeatStride = 8;
  const void* scalar = nullptr;
  bool isOneElement = false;  // The tensor's first element then serves as a scalar.
};

// The first `count` elements, or those that a mask picks in each of `count` repeats.
struct Extent {
  enum Form : uint8_t { kCount, kMaskLength, kMaskBits, kMaskRegister };

  int64_t count;
  Form form = kCount;
  uint64_t mask[2] = {};
};

// Returns the number of repeats, once it is known to fit its field.
uint32_t CheckRepeats(Call call, int64_t repeats);
// A call without a name sets the mask as a vector call does, and need not reset it before the end.
void SetMask(Call call, Extent mask, uint32_t elementBytes);
void SetCounterMode(Call call, bool isCounter);
void ResetMaskAndMode();
void SetSaturation(bool saturates);
bool IsSaturating();
void SetDequantizationScale(float scale);

// It computes in the wider of the sources' type and the target's.
void Compute(Call call, Function function, Operand target, Operand a, Operand b, Extent extent);
// In counter mode, the counter is the length of each repeat.
void CopyRepeats(Call call, Operand target, Operand source, Extent extent);
// `modes` has a bit for each rounding that the architecture offers for these types.
void Convert(Call call, Operand target, Operand source, Rounding rounding, uint32_t modes,
             Extent extent);
void ConvertScalar(Type to, void* result, float value, Rounding rounding);
// Ends a call of the high-level API, which uses the first `bytes` of its work space.
void FinishRoutine(Call call, Local work, uint64_t bytes);

// Where `bits` is absent, the comparison register takes its place.
void Compare(Call call, Relation relation, Operand bits, Operand a, Operand b, Extent extent);
// So it does for an absent `b`, as a scalar.
void Select(Call call, uint8_t mode, Operand target, Operand bits, Operand a, Operand b,
            Extent extent);
void LoadComparisonRegister(Call call, Local source);
void StoreComparisonRegister(Call call, Local target);

enum class Group : uint8_t { kPair, kUnit, kRepeat };
enum class Results : uint8_t { kValueAndIndex, kIndexAndValue, kValue, kIndex };

// The target's repeat stride is in units of one repeat's results.
void ReduceGroups(Call call, Operation operation, Group group, Results results, Operand target,
                  Operand source, Extent extent);
void ReduceAll(Call call, Operation operation, bool withIndex, Local target, Operand source,
               Local work, Extent extent);
// Reduces each row of a matrix, or each column. Rows start `pitch` elements apart.
void ReduceAxis(Call call, Operation operation, bool reducesRows, Local target, Operand source,
                uint32_t rows, uint32_t columns, uint32_t pitch);
// What the latest reduction found in all of its elements: a value, then its index.
void ReadReduced(bool isSum, void* results, uint32_t bytes);

// Three nested loops over a tensor, in elements, the outermost first.
struct Walk {
  Local tensor;
  uint32_t strides[3];
  uint32_t first = 0;
};

struct Shape {
  uint32_t counts[3];
  uint32_t elementBytes;
};

// Which elements of a repeat GatherMask keeps: by a pattern from 1 to 7, or else by bits.
struct Pattern {
  uint8_t number;
  Operand bits;
};

// Sixteen 32-byte units, which move on by `stride` units in each repeat.
struct UnitList {
  Local units[16];
  uint16_t stride;
  bool usesHighHalf;  // For 8-bit elements.
};

void Rearrange(Call call, const Walk& target, const Walk& source, const Shape& shape);
void TransposeUnits(Call call, const UnitList& target, const UnitList& source,
                    uint32_t elementBytes, int64_t repeats);
void Interleave(Call call, const Local (&targets)[2], const Local (&sources)[2],
                uint32_t elementBytes, int64_t count);
// Each offset is in bytes, and is added to `base`.
void Gather(Call call, Operand target, Local source, Local offsets, uint32_t base, Extent extent);
void GatherUnits(Call call, Operand target, Local source, Local offsets, int64_t repeats);
void Scatter(Call call, Local target, Operand source, Local offsets, uint32_t base, Extent extent);
// Returns how many elements it kept. Without a counter, it takes whole repeats.
uint64_t Compress(Call call, Local target, Operand source, const Pattern& pattern,
                  const uint32_t* counter, uint32_t repeats);

// Sorting is by descending score, and stable. A record is a score and an index in 8 bytes, except
// on m200: there it is a region proposal of eight elements, and `indices` is absent.
struct MergeLists {
  Local lists[4];
  const uint16_t* lengths;
  uint16_t validBits;
  bool stopsWhenOneEnds;
};

void SortRuns(Call call, Local target, Operand source, Operand indices, int64_t repeats,
              bool isOneRun);
void Merge(Call call, Type type, Local target, const MergeLists& sources, int64_t repeats);
// How many records the latest merge took from a list.
uint16_t MergedFrom(uint32_t list);

}  // namespace cpu_model
#pragma GCC visibility pop
