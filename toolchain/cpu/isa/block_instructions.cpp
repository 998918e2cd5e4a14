// The instructions with which the blocks of one launch wait for each other.
#include "isa/core.h"

namespace cpu_model {
namespace {

// The barriers below these are the cross-core flags.
constexpr uint32_t kCrossCoreFlags = 16;
constexpr uint32_t kSyncAllBarrier = kCrossCoreFlags;
constexpr uint32_t kFirstTurnBarrier = kSyncAllBarrier + 1;

Core& BeginCrossCoreFlag(const char* what, uint32_t id, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, what, site);
  if (id >= kCrossCoreFlags) Fail("unsupported", "a cross-core flag's id is at most 15");
  return core;
}

}  // namespace

void JoinBlocks(Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SyncAll", site);
  core.DrainAll();
  core.Arrive(kSyncAllBarrier, Pipe::kScalar);
  core.AwaitArrivals(kSyncAllBarrier, core.launch.blocks);
}

// Each block counts up in its own unit of the flags, and waits until all have got as far.
void JoinBlocksThrough(uint64_t flags, Local scratch, uint32_t blocks, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "SyncAll", site);
  if (blocks == 0) blocks = core.launch.blocks;
  core.buffer.Resolve(scratch, blocks * kUnitBytes);
  core.DrainAll();
  const auto flagOf = [&](uint64_t block) {
    return Range{flags + block * kUnitBytes, flags + block * kUnitBytes + sizeof(int32_t)};
  };
  int32_t count = 0;
  core.ReadUncached(&count, flagOf(core.current.block));
  ++count;
  core.WriteUncached(flagOf(core.current.block), &count);
  for (uint32_t block = 0; block < blocks; ++block) {
    for (int32_t seen = 0; seen < count;) core.ReadUncached(&seen, flagOf(block));
  }
}

void SetCrossCoreFlag(uint32_t id, Pipe pipe, Site site) {
  BeginCrossCoreFlag("CrossCoreSetFlag", id, site).Arrive(id, pipe);
}

void WaitCrossCoreFlag(uint32_t id, Site site) {
  Core& core = BeginCrossCoreFlag("CrossCoreWaitFlag", id, site);
  core.AwaitArrivals(id, core.launch.blocks);
}

void FlipFlag(Call call, uint64_t flag, Local scratch, int32_t from) {
  Core& core = Core::Begin(Pipe::kScalar, call.name, call.site);
  core.buffer.Resolve(scratch, kUnitBytes);
  core.DrainAll();
  const Range word{flag, flag + sizeof(int32_t)};
  const int32_t to = !from;
  for (int32_t seen = to; seen != from;) core.ReadUncached(&seen, word);
  core.WriteUncached(word, &to);
}

// Each block has a barrier of its own, at which only the block before it arrives.
void AwaitTurn(bool isFirstRound, Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "WaitPreBlock", site);
  core.DrainAll();
  if (core.current.block > 0 || !isFirstRound) {
    core.AwaitArrivals(kFirstTurnBarrier + core.current.block, 1);
  }
}

void PassTurn(Site site) {
  Core& core = Core::Begin(Pipe::kScalar, "NotifyNextBlock", site);
  core.DrainAll();
  core.Arrive(kFirstTurnBarrier + (core.current.block + 1) % core.launch.blocks, Pipe::kScalar);
}

}  // namespace cpu_model
