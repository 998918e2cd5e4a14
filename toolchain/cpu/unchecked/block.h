// One block of a launch on the unchecked device, which keeps only what a right kernel can observe.
#pragma once

#include <array>
#include <optional>

#include "model/fiber.h"
#include "model/mapping.h"
#include "unchecked/local_memory.h"
#include "unchecked/run.h"

namespace cpu_model::unchecked {

// The buffers of a TQue, each in one of two lines.
class Line {
 public:
  static constexpr uint32_t kMostBuffers = 64;

  void Append(uint32_t offset) { offsets_[end_++ % kMostBuffers] = offset; }
  uint32_t TakeFirst() { return offsets_[first_++ % kMostBuffers]; }
  uint32_t Length() const { return end_ - first_; }

 private:
  std::array<uint32_t, kMostBuffers> offsets_;
  uint32_t first_ = 0;
  uint32_t end_ = 0;
};

struct Queue {
  uint32_t bufferBytes;
  Line free;
  Line queued;
};

struct AtomicMode {
  Operation operation;
  Type type;
};

// The memory that a block runs in, which later blocks of the same thread reuse.
struct Slot {
  explicit Slot(uint64_t localBytes) : stack(Fiber::kStackBytes), local(localBytes) {}

  Mapping stack;
  Mapping local;
  std::vector<Queue> queues;
};

class Block {
 public:
  Block(Run& run, uint32_t index, uint64_t localBytes);
  ~Block();

  // The block that is running on this thread.
  static inline thread_local Block* running = nullptr;

  // Runs until the block waits or ends. Returns whether it wrote anything or ended.
  bool Resume();
  bool IsFinished() const { return isFinished_; }

  LocalMemory& Memory() { return memory_; }
  std::vector<Queue>& Queues() { return slot_->queues; }

  void Read(void* target, uint64_t address, uint64_t bytes);
  void Write(uint64_t address, const void* data, uint64_t bytes, const AtomicMode* mode);
  // Lets the others run if the block seems to be polling this address.
  void WaitIfPolling(uint64_t address);
  void JoinAll();
  [[noreturn]] void Abort(std::string fault);

  Run& run;
  const uint32_t index;
  void* pipe = nullptr;
  uint32_t allocatedBytes = 0;
  std::optional<AtomicMode> atomic;
  uint64_t padValue = 0;
  VectorMask mask;
  bool saturates = false;

 private:
  static void Main();

  std::unique_ptr<Slot> slot_;
  LocalMemory memory_;
  Fiber fiber_;
  uint64_t lastRead_ = 0;
  uint64_t readsSinceWrite_ = 0;
  uint64_t writtenBytes_ = 0;
  uint64_t joins_ = 0;
  bool hasMoved_ = false;
  bool isFinished_ = false;
};

inline uint8_t* At(Local local) { return Block::running->Memory().At(local); }

}  // namespace cpu_model::unchecked
