// What a kernel can ask of the core that runs it. The model's library implements these.
#pragma once

#include <stdint.h>

#pragma GCC visibility push(default)
namespace cpu_model {

// A place in a kernel's source. As a default argument, `Here()` is the place of the call.
struct Site {
  const char* file;
  int line;

  static constexpr Site Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

enum class Pipe : uint8_t { kScalar, kVector, kLoad, kStore };

enum class Type : uint8_t {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBfloat16,
  kFloat,
  kDouble,
  kOther,
};

enum class Operation : uint8_t { kAdd, kSub, kMul, kMax, kMin, kAnd, kOr };

enum class Function : uint8_t {
  kCopy,
  kAddIndex,
  kAbs,
  kRelu,
  kLeakyRelu,
  kNot,
  kShiftLeft,
  kShiftRight,
  kDivide,
  kReciprocal,
  kSqrt,
  kRsqrt,
  kExp,
  kLn,
};

enum class Relation : uint8_t { kLess, kGreater, kEqual, kAtMost, kAtLeast, kUnequal };

// The letters stand for the modes in the tables of ascendc/availability.h.
enum class Rounding : char {
  kNone = 'N',
  kNearestEven = 'R',
  kFloor = 'F',
  kCeiling = 'C',
  kNearestAway = 'A',
  kTruncate = 'T',
  kOdd = 'O',
};

// From a tensor's first element to the end of its buffer, within the core's local buffer.
struct Local {
  uint32_t offset;
  uint32_t bytes;

  Local Skip(uint64_t wanted) const {
    const uint32_t skipped = wanted < bytes ? wanted : bytes;
    return {offset + skipped, bytes - skipped};
  }
};

struct Event {
  Pipe from;
  Pipe to;
};

// `count` runs of `bytes` bytes. In the local buffer each run starts on a 32-byte boundary.
struct Runs {
  uint32_t count;
  uint64_t bytes;
  uint64_t sourceGap;
  uint64_t targetGap;
  bool padded;  // Otherwise `bytes` must be a multiple of 32.
};

// The bytes around a loaded run. With no value here or from SetPadding, they are left undefined.
struct Padding {
  uint32_t left;
  uint32_t right;
  const void* value;
  uint32_t valueBytes;  // Zero leaves them undefined in any case.
};

// A tensor, unless there is a scalar. Strides are in units of 32 bytes.
struct Operand {
  Local tensor = {~0u, 0};
  const void* scalar = nullptr;
  uint16_t blockStride = 1;
  uint16_t repeatStride = 8;

  bool IsAbsent() const { return tensor.offset == ~0u; }
};

// A bit for each element of a repeat. As a counter, the first word is the number of elements in
// all, and decides how many repeats there are.
struct VectorMask {
  uint64_t bits[2] = {~0ul, ~0ul};
  bool isCounter = false;
};

// The first `count` elements, or those that the mask picks in each of `count` repeats.
struct Extent {
  uint32_t count;
  bool isMasked = false;
  VectorMask mask = {};
  bool counterIsPerRepeat = false;  // As for Copy alone, whose repeats then have any length.
};

struct Reduction {
  Operation operation;
  bool withIndex;
  uint32_t workPerRepeat;  // The elements of the work tensor that each repeat spoils.
};

struct Selection {
  bool reusesMask;  // For every 256 bytes of data.
  uint32_t scratchBytes;
};

struct QueueKind {
  Event handOver;
  uint32_t depth;
  int32_t eventIds;  // For each pair of pipes. Zero where queues use buffer locks instead.
};

struct QueueState {
  uint32_t queued;
  uint32_t free;
};

uint32_t BlockIndex();
uint32_t BlockCount();
uint64_t FusedParameters();
int64_t Cycle();
void Print(const char* format, ...);
[[noreturn]] void Trap(Site site);
[[noreturn]] void Refuse(const char* kind, const char* why, Site site);

void OpenPipe(void* pipe, Site site);
void* CurrentPipe();
void ResetPipe(Site site);
void ClosePipe(void* pipe);
Local AllocateBuffer(uint64_t bytes, Site site);
uint32_t CreateQueue(QueueKind kind, uint32_t buffers, uint64_t bytes, Site site);
Local AcquireBuffer(uint32_t queue, uint32_t mostHeld, Site site);
void Enqueue(uint32_t queue, Local buffer, Site site);
Local Dequeue(uint32_t queue, Site site);
void ReleaseBuffer(uint32_t queue, Local buffer, Site site);
void AwaitFreeBuffers(uint32_t queue, Site site);
QueueState InspectQueue(uint32_t queue, Site site);

void SetEvent(Event event, int32_t id, int32_t ids, Site site);
void WaitEvent(Event event, int32_t id, int32_t ids, Site site);
int32_t FreeEventId(Event event);
void ReserveEventId(Event event, int32_t id);
void ReleaseEventId(Event event, int32_t id);
void DrainPipe(Pipe pipe, Site site);
void DrainAllPipes(Site site);
void JoinBlocks(Site site);
void JoinBlocksThrough(uint64_t flags, Local scratch, uint32_t blocks, Site site);

void Load(Local target, uint64_t source, Runs runs, Padding padding, Site site);
void Store(uint64_t target, Local source, Runs runs, Site site);
void Move(Local target, Local source, Runs runs, Site site);
void SetAtomic(Operation operation, Type type, Site site);
void ClearAtomic();
void SetPadding(const void* value, uint32_t bytes);

void ReadLocal(void* value, Local source, uint32_t bytes, Site site);
void WriteLocal(Local target, const void* value, uint32_t bytes, Site site);
void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site site);
void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site);
void ReadPastCache(void* value, uint64_t source, uint32_t bytes, Site site);
void WritePastCache(uint64_t target, const void* value, uint32_t bytes, Site site);
void CleanCache(uint64_t address, bool isEntire, Site site);

void Compute(const char* name, Operation operation, Type type, const Operand& target,
             const Operand& a, const Operand& b, const Extent& extent, Site site);
void Compute(const char* name, Function function, Type type, const Operand& target,
             const Operand& a, const Operand& b, const Extent& extent, Site site);
void SetSaturation(bool saturates);
VectorMask& MaskRegister();
void Convert(Type to, const Operand& target, Type from, const Operand& source, Rounding rounding,
             const Extent& extent, Site site);
void Compare(Relation relation, Type type, Local target, Local a, const Operand& b, uint32_t count,
             Site site);
void Select(Selection selection, Type type, Local target, Local mask, Local a, const Operand& b,
            uint32_t count, Site site);
void Reduce(const char* name, Reduction reduction, Type type, Local target, Local source,
            Local work, uint32_t count, Site site);

uint16_t NarrowFloat(Type type, float value);
float WidenToFloat(Type type, uint16_t bits);

}  // namespace cpu_model
#pragma GCC visibility pop
