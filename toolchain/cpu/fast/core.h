// The fast core, which keeps only what a right kernel can observe.
#pragma once

#include "fast/local_memory.h"
#include "fast/run.h"
#include "isa/block_memory.h"
#include "isa/core.h"
#include "isa/fiber.h"

namespace cpu_model::fast {

// One block after another runs in it, since starting a fiber takes two system calls.
struct Workspace {
  explicit Workspace(uint64_t localBytes);

  BlockMemory memory;
  Fiber fiber;
};

class FastCore final : public Core {
 public:
  FastCore(Run& run, uint32_t block, std::unique_ptr<Workspace> workspace);

  // Runs until the block waits or ends. Returns whether it wrote anything or ended.
  bool Resume();
  bool IsFinished() const { return isFinished_; }
  // Once it is finished.
  std::unique_ptr<Workspace> ReleaseWorkspace() { return std::move(workspace_); }

  const uint8_t* Read(Range local) override;
  uint8_t* Write(Range local) override { return local_.ToWrite(local); }
  void Move(Range target, Range source) override;
  void Combine(Combination how, Range target, Range a, Range b) override {
    local_.Combine(how, target, a, b);
  }
  void Discard(Range local) override { local_.ToWrite(local); }

  void Load(Range local, uint64_t address) override;
  void Store(uint64_t address, Range local) override;
  void ReadCached(void* value, Range global) override;
  void WriteCached(Range global, const void* value) override { WriteUncached(global, value); }
  void CleanCache(Range global) override;
  void ReadUncached(void* value, Range global) override;
  void WriteUncached(Range global, const void* value) override;
  uint64_t UpdateAtomically(Range global, const std::function<uint64_t(uint64_t)>& update) override;
  void Copy(Range target, Range source) override;

  void Expose(Range /*local*/) override {}
  void AccessThroughPointer(Range range, PointerUse use, const void* code) override;

  void Arrive(uint32_t barrier, Pipe pipe) override;
  void AwaitArrivals(uint32_t barrier, uint32_t blocks) override;

  int64_t Cycle() override;
  void Print(std::string_view text) override;
  void Stop(Finding finding) override;

 private:
  friend struct Workspace;
  static void Main();

  // Lets the others run if the block seems to be polling this address. A load has a target.
  void WaitIfPolling(uint64_t address, uint64_t target = 0);
  void NoteWrite(Range global);

  Run& run_;
  std::unique_ptr<Workspace> workspace_;
  LocalMemory local_;
  Fiber& fiber_;
  uint64_t lastRead_ = 0;
  uint64_t lastTarget_ = 0;
  uint64_t readsSinceWrite_ = 0;
  Range unannounced_{};  // The last write through a pointer.
  uint64_t writtenBytes_ = 0;
  bool hasMoved_ = false;
  bool isFinished_ = false;
};

}  // namespace cpu_model::fast
