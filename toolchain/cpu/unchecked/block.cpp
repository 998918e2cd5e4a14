#include "unchecked/block.h"

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "numbers/numbers.h"
#include "unchecked/streaming.h"

namespace cpu_model::unchecked {
namespace {

// A block that has written this much streams its further tiles to memory. That costs a little where
// ranks share a cache. Where they do not, it halves the time: memory is nearer than a peer's cache.
constexpr uint64_t kMostCachedBytes = 4 << 20;

thread_local std::vector<std::unique_ptr<Slot>> idleSlots;

std::unique_ptr<Slot> TakeSlot(uint64_t localBytes) {
  if (idleSlots.empty()) return std::make_unique<Slot>(localBytes);
  std::unique_ptr<Slot> slot = std::move(idleSlots.back());
  idleSlots.pop_back();
  return slot;
}

}  // namespace

Block::Block(Run& run, uint32_t index, uint64_t localBytes)
    : run(run),
      index(index),
      slot_(TakeSlot(localBytes)),
      memory_(slot_->local.Whole().Data()),
      fiber_(slot_->stack.Whole(), Main) {
  slot_->queues.clear();
}

Block::~Block() { idleSlots.push_back(std::move(slot_)); }

void Block::Main() {
  Block& block = *running;
  block.run.launch.body();
  block.isFinished_ = block.hasMoved_ = true;
  block.fiber_.Suspend();
}

bool Block::Resume() {
  running = this;
  hasMoved_ = false;
  fiber_.Resume();
  return hasMoved_;
}

// The fences order a signal after the data that it stands for, as the kernel's own barriers would.
void Block::Read(void* target, uint64_t address, uint64_t bytes) {
  WaitIfPolling(address);
  std::memcpy(target, reinterpret_cast<const void*>(address), bytes);
  std::atomic_thread_fence(std::memory_order_acquire);
}

void Block::Write(uint64_t address, const void* data, uint64_t bytes, const AtomicMode* mode) {
  auto* target = reinterpret_cast<uint8_t*>(address);
  const auto* source = static_cast<const uint8_t*>(data);
  std::atomic_thread_fence(std::memory_order_release);
  if (mode) {
    const uint64_t count = bytes / SizeOf(mode->type);
    CombineArrays(mode->operation, mode->type, target, target, source, count);
    if (saturates && mode->type == Type::kHalf) SaturateArray(mode->type, target, count);
  } else if (writtenBytes_ > kMostCachedBytes && bytes >= LocalMemory::kLeastPutOffBytes) {
    CopyStreaming(target, source, bytes);
  } else {
    std::memcpy(target, source, bytes);
  }
  writtenBytes_ += bytes;
  hasMoved_ = true;
  lastRead_ = readsSinceWrite_ = 0;
  run.peers.AnnounceWrite(address);
}

// The count catches a loop that polls several addresses in turn.
void Block::WaitIfPolling(uint64_t address) {
  constexpr uint64_t kLongestFruitlessReading = 1024;
  if (address == lastRead_ || ++readsSinceWrite_ % kLongestFruitlessReading == 0) fiber_.Suspend();
  lastRead_ = address;
}

void Block::JoinAll() {
  memory_.CatchUp();
  ++joins_;
  ++run.arrivals;
  hasMoved_ = true;
  while (run.arrivals < joins_ * run.launch.blocks) fiber_.Suspend();
}

void Block::Abort(std::string fault) {
  run.fault = std::move(fault);
  fiber_.Suspend();
  std::abort();
}

}  // namespace cpu_model::unchecked
