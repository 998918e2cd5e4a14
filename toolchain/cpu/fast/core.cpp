#include "fast/core.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <utility>

#include "fast/streaming.h"

namespace cpu_model::fast {
namespace {

// A block that has written this much streams its further tiles to memory. That costs a little where
// ranks share a cache. Where they do not, it halves the time: memory is nearer than a peer's cache.
constexpr uint64_t kMostCachedBytes = 4 << 20;

template <typename Word>
Word Update(Range global, const std::function<uint64_t(uint64_t)>& update) {
  auto* word = reinterpret_cast<Word*>(global.Data());
  Word old = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(word, &old, update(old), /*weak=*/true, __ATOMIC_SEQ_CST,
                                      __ATOMIC_RELAXED)) {
  }
  return old;
}

}  // namespace

Workspace::Workspace(uint64_t localBytes)
    : memory(localBytes), fiber(memory.Stack(), FastCore::Main) {}

FastCore::FastCore(Run& run, uint32_t block, std::unique_ptr<Workspace> workspace)
    : Core(run.launch, 0, block, workspace->memory.LocalBuffer(), /*isChecked=*/false),
      run_(run),
      workspace_(std::move(workspace)),
      fiber_(workspace_->fiber) {}

void FastCore::Main() {
  for (;;) {
    auto& core = static_cast<FastCore&>(*Running());
    core.RunBody();
    core.isFinished_ = core.hasMoved_ = true;
    core.fiber_.Suspend();
  }
}

bool FastCore::Resume() {
  Running() = this;
  hasMoved_ = false;
  fiber_.Resume();
  Running() = nullptr;
  return hasMoved_;
}

// The scalar unit may be looking at signals, which must not change while it does.
const uint8_t* FastCore::Read(Range local) {
  if (current.pipe == Pipe::kScalar) local_.CatchUp();
  return local_.ToRead(local);
}

void FastCore::Move(Range target, Range source) {
  if (const uint8_t* global = local_.SourceOf(source)) return local_.PutOffLoad(target, global);
  const uint8_t* bytes = local_.ToRead(source);
  std::memmove(local_.ToWrite(target), bytes, target.Bytes());
}

void FastCore::Load(Range local, uint64_t address) {
  WaitIfPolling(address, local.begin);
  const auto* source = reinterpret_cast<const uint8_t*>(address);
  if (local.Bytes() >= LocalMemory::kLeastPutOffBytes) return local_.PutOffLoad(local, source);
  std::memcpy(local_.ToWrite(local), source, local.Bytes());
  std::atomic_thread_fence(std::memory_order_acquire);
}

// The fences order a signal after the data that it stands for, as the kernel's own barriers would.
void FastCore::Store(uint64_t address, Range local) {
  const Range global{address, address + local.Bytes()};
  const bool streams =
      writtenBytes_ > kMostCachedBytes && global.Bytes() >= LocalMemory::kLeastPutOffBytes;
  if (!atomic && !streams && local_.CombineInto(global, local)) return NoteWrite(global);
  const uint8_t* bytes = local_.ToStore(local, global);
  std::atomic_thread_fence(std::memory_order_release);
  if (atomic) {
    Accumulate(global, bytes);
  } else if (streams) {
    CopyStreaming(global.Data(), bytes, global.Bytes());
  } else {
    std::memcpy(global.Data(), bytes, global.Bytes());
  }
  NoteWrite(global);
}

void FastCore::ReadCached(void* value, Range global) {
  std::memcpy(value, global.Data(), global.Bytes());
}

// There is no cache. A loop that polls through one must clean it each time, and waits here.
void FastCore::CleanCache(Range global) {
  if (unannounced_.Bytes() > 0) NoteWrite(std::exchange(unannounced_, {}));
  WaitIfPolling(global.begin);
}

void FastCore::ReadUncached(void* value, Range global) {
  WaitIfPolling(global.begin);
  std::memcpy(value, global.Data(), global.Bytes());
  std::atomic_thread_fence(std::memory_order_acquire);
}

void FastCore::WriteUncached(Range global, const void* value) {
  local_.CatchUp();
  std::atomic_thread_fence(std::memory_order_release);
  std::memmove(global.Data(), value, global.Bytes());
  NoteWrite(global);
}

uint64_t FastCore::UpdateAtomically(Range global, const std::function<uint64_t(uint64_t)>& update) {
  local_.CatchUp();
  WaitIfPolling(global.begin);
  const bool isWide = global.Bytes() == sizeof(uint64_t);
  const uint64_t old = isWide ? Update<uint64_t>(global, update) : Update<uint32_t>(global, update);
  if (update(old) != old) NoteWrite(global);
  return old;
}

void FastCore::Copy(Range target, Range source) {
  if (!atomic) return WriteUncached(target, source.Data());
  Accumulate(target, source.Data());
  NoteWrite(target);
}

void FastCore::AccessThroughPointer(Range range, PointerUse use, const void* /*code*/) {
  if (Range::At(this, sizeof(*this)).Contains(range)) return;
  const bool isLocal = buffer.Whole().Contains(range);
  if (isLocal || IsWrite(use)) local_.CatchUp();
  if (!isLocal && IsWrite(use)) unannounced_ = range;
}

void FastCore::Arrive(uint32_t barrier, Pipe /*pipe*/) {
  local_.CatchUp();
  run_.barriers.Arrive(barrier, current.block, {});
  hasMoved_ = true;
}

void FastCore::AwaitArrivals(uint32_t barrier, uint32_t blocks) {
  while (!run_.barriers.HaveArrived(barrier, current.block, blocks)) fiber_.Suspend();
  run_.barriers.Depart(barrier, current.block, blocks);
}

int64_t FastCore::Cycle() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

void FastCore::Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void FastCore::Stop(Finding finding) {
  finding.isFatal = true;
  run_.failure = std::move(finding);
  fiber_.Suspend();
}

// Loads of one address into different places are copies for several readers. The count catches a
// loop that polls in any other way.
void FastCore::WaitIfPolling(uint64_t address, uint64_t target) {
  constexpr uint64_t kLongestFruitlessReading = 1024;
  const bool repeats = address == lastRead_ && target == lastTarget_;
  if (repeats || ++readsSinceWrite_ % kLongestFruitlessReading == 0) fiber_.Suspend();
  lastRead_ = address;
  lastTarget_ = target;
}

void FastCore::NoteWrite(Range global) {
  writtenBytes_ += global.Bytes();
  hasMoved_ = true;
  lastRead_ = readsSinceWrite_ = 0;
  run_.peers.AnnounceWrite(global.begin);
}

}  // namespace cpu_model::fast
