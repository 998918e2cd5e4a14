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

// The bytes around a loaded run. With no value, they are left undefined.
struct Padding {
  uint32_t left;
  uint32_t right;
  const void* value;
  uint32_t valueBytes;
};

// A tensor, unless there is a scalar.
struct Operand {
  Local tensor;
  const void* scalar;
};

struct Selection {
  bool reusesMask;  // For every 256 bytes of data.
  uint32_t scratchBytes;
};

uint32_t BlockIndex();
uint32_t BlockCount();
uint64_t FusedParameters();
[[noreturn]] void Trap(Site site);
[[noreturn]] void Refuse(const char* kind, const char* why, Site site);

void OpenPipe(void* pipe, Site site);
void* CurrentPipe();
void ResetPipe();
void ClosePipe(void* pipe);
Local AllocateBuffer(uint64_t bytes, Site site);
uint32_t CreateQueue(Event handOver, uint32_t depth, uint32_t buffers, uint64_t bytes, Site site);
Local AcquireBuffer(uint32_t queue, uint32_t mostHeld, Site site);
void Enqueue(uint32_t queue, Local buffer, Site site);
Local Dequeue(uint32_t queue, Site site);
void ReleaseBuffer(uint32_t queue, Local buffer, Site site);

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

void ReadLocal(void* value, Local source, uint32_t bytes, Site site);
void WriteLocal(Local target, const void* value, uint32_t bytes, Site site);
void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site site);
void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site);
void ReadPastCache(void* value, uint64_t source, uint32_t bytes, Site site);
void WritePastCache(uint64_t target, const void* value, uint32_t bytes, Site site);
void CleanCache(uint64_t address, bool isEntire, Site site);

void Combine(const char* name, Operation operation, Type type, Local target, Local a, Operand b,
             uint32_t count, Site site);
void Fill(Type type, Local target, const void* value, uint32_t count, Site site);
void Convert(Type to, Local target, Type from, Local source, Rounding rounding, uint32_t count,
             Site site);
void Compare(Relation relation, Type type, Local target, Local a, Operand b, uint32_t count,
             Site site);
void Select(Selection selection, Type type, Local target, Local mask, Local a, Operand b,
            uint32_t count, Site site);

uint16_t NarrowFloat(Type type, float value);
float WidenToFloat(Type type, uint16_t bits);

}  // namespace cpu_model
#pragma GCC visibility pop
