// What a kernel can ask of the core that runs it. The model's library implements these.
//
// They take structs by value. A kernel builds one whose address is taken field by field, and calls
// a hook of cpu_model/pointer_hooks.h for each, which is slow to compile and to run.
#pragma once

#include <stdint.h>

#pragma GCC visibility push(default)
namespace cpu_model {

// A place in a kernel's source. As a default argument, `Here()` is the place of the call.
struct Site {
  const char* file;
  int line;
  int filler = 0;  // Without it, g++ adds code to every call that keeps the bytes of the padding.

  static constexpr Site Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

enum class Architecture : uint8_t { kC100, kM200, kC220, kC310 };

// A call of Ascend C, as a kernel made it.
struct Call {
  const char* name;
  Site site;
  Architecture architecture;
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
  kInt4,
  kOther,
};

enum class Operation : uint8_t { kAdd, kSub, kMul, kMax, kMin, kAnd, kOr };

// From a tensor's first element to the end of its buffer, within the core's local buffer.
struct Local {
  uint32_t offset;
  uint32_t bytes;

  // As on the device, a skip past the end leads to whatever lies there.
  Local Skip(uint64_t skipped) const {
    return {skipped < UINT32_MAX - offset ? uint32_t(offset + skipped) : UINT32_MAX,
            skipped < bytes ? uint32_t(bytes - skipped) : 0};
  }
};

struct Event {
  Pipe from;
  Pipe to;
};

// What the call and its types say about a copy.
struct CopyKind {
  enum Fields : uint8_t {
    kInBytes,
    kNarrow,  // Those of DataCopyParams.
    kWide,    // Those of DataCopyExtParams.
  };

  Architecture architecture;
  uint16_t elementBytes;
  Fields fields;
  bool isPadded = false;   // Otherwise a run must be a multiple of 32 bytes.
  bool isCompact = false;  // The runs then follow each other without a gap in the local buffer.
};

// `count` runs, as the kernel gives them. These are wider than the device's fields, so that the
// model sees a value that does not fit. In the local buffer each run starts on a 32-byte boundary.
struct CopyShape {
  int64_t count;
  int64_t length;
  int64_t sourceGap;
  int64_t targetGap;
};

// The elements around a loaded run. With no value here or from SetPadding, they are left undefined.
struct Padding {
  uint8_t left;
  uint8_t right;
  const void* value;
};

// Two nested loops around each later copy, the inner one first. Strides are in bytes.
struct CopyLoops {
  uint32_t counts[2] = {1, 1};
  uint64_t sourceStrides[2] = {};
  uint64_t targetStrides[2] = {};
};

// One dimension of a load that goes element by element. All is in elements.
struct Dimension {
  uint32_t count;
  uint64_t sourceStride;
  uint32_t targetStride;
  uint32_t leftPadding;
  uint32_t rightPadding;
};

enum class Update : uint8_t { kAdd, kMax, kMin, kExchange, kCompareAndSwap };

struct QueueKind {
  Event handOver;
  uint32_t depth;    // Zero sets no limit.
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
bool IsInKernel();
void Print(const char* format, ...);
// Prints `columns` values on a line. The tensor is in global memory, unless `address` is 0.
void Dump(Type type, Local local, uint64_t address, uint32_t count, uint32_t columns,
          uint32_t label, Site site);
[[noreturn]] void Trap(Site site);
[[noreturn]] void Refuse(const char* kind, const char* why, Site site);

void OpenPipe(void* pipe, Site site);
void* CurrentPipe();
void ResetPipe(Site site);
void ClosePipe(void* pipe);
Local AllocateBuffer(uint64_t bytes, Site site);
Local AllocatePool(uint64_t bytes, Site site);
Local UnallocatedBuffer();
// `pool` is the TBufPool that the queue's buffers come from, if any.
uint32_t CreateQueue(QueueKind kind, uint32_t buffers, const void* pool, Site site);
void AddQueueBuffer(uint32_t queue, Local buffer);
void AllocateQueueBuffers(uint32_t queue, uint32_t buffers, uint64_t bytes, Site site);
void CloseQueuesOf(const void* pool, Site site);
Local AcquireBuffer(uint32_t queue, uint32_t mostHeld, Site site);
void Enqueue(uint32_t queue, Local buffer, Event handOver, Site site);
// Takes the first buffer, unless one is given.
Local Dequeue(uint32_t queue, const Local* buffer, Site site);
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
void LockMutex(Pipe pipe, uint32_t id, Site site);
void UnlockMutex(Pipe pipe, uint32_t id, Site site);
uint32_t ReserveMutexId();
void ReleaseMutexId(uint32_t id);

void JoinBlocks(Site site);
void JoinBlocksThrough(uint64_t flags, Local scratch, uint32_t blocks, Site site);
void SetCrossCoreFlag(uint32_t id, Pipe pipe, Site site);
void WaitCrossCoreFlag(uint32_t id, Site site);
// Waits until the flag is `from`, and then turns it into the other of 0 and 1.
void FlipFlag(Call call, uint64_t flag, Local scratch, int32_t from);
// Blocks take turns in the order of their indices, again and again.
void AwaitTurn(bool isFirstRound, Site site);
void PassTurn(Site site);

void Load(Local target, uint64_t source, CopyKind kind, CopyShape shape, Padding padding,
          Site site);
void Store(uint64_t target, Local source, CopyKind kind, CopyShape shape, Site site);
void Move(Local target, Local source, CopyKind kind, CopyShape shape, Site site);
// Without a padding value, the nearest element is repeated. The first dimension is the innermost.
void LoadElements(Local target, uint64_t source, const Dimension* dimensions, uint32_t count,
                  uint32_t elementBytes, const void* padding, Site site);
void SetCopyLoops(Pipe pipe, const CopyLoops& loops);
void SetAtomic(Operation operation, Type type, Site site);
void ClearAtomic();
void SetPadding(const void* value, uint32_t bytes);

void ReadLocal(void* value, Local source, uint64_t offset, uint32_t bytes, Site site);
void WriteLocal(Local target, uint64_t offset, const void* value, uint32_t bytes, Site site);
void ReadGlobal(void* value, uint64_t source, uint32_t bytes, Site site);
void WriteGlobal(uint64_t target, const void* value, uint32_t bytes, Site site);
void ReadPastCache(void* value, uint64_t source, uint32_t bytes, Site site);
void WritePastCache(uint64_t target, const void* value, uint32_t bytes, Site site);
// `value` comes back as what memory held. Only a swap has `expected`.
void UpdateGlobal(Call call, Update update, Type type, uint64_t address, void* value,
                  const void* expected);
void CleanCache(uint64_t address, bool isEntire, Site site);

}  // namespace cpu_model
#pragma GCC visibility pop
