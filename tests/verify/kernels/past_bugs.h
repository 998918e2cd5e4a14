// The kinds of bug that the vendor's kernels have had, each with its correct twin.
#pragma once

#include "test/toy.h"

// 1. The flag is raised before the data has landed.
inline void FlagBeforeData(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  toy.copier.Copy(toy.Window(toy.rank), toy.call.input, toy.bytes);
  if (!faulty) PipeBarrier<PIPE_MTE3>();
  toy.Meet();
  toy.Gather();
  toy.Meet();
}

// 2. Nothing separates the steps of a reduction in fixed order.
inline void UnorderedSteps(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  toy.Stage();
  toy.Meet();
  toy.Copy(toy.call.output, toy.Window(0), toy.bytes);
  for (uint32_t peer = 1; peer < toy.size; ++peer) {
    toy.AddTo(toy.call.output, toy.Window(peer), toy.bytes);
    if (!faulty) PipeBarrier<PIPE_ALL>();
  }
  toy.Meet();
}

// 3. The window is released before it has been read.
inline void ReleasedBeforeRead(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  toy.Stage();
  toy.Meet();
  if (faulty) toy.Meet();
  toy.Gather();
  if (!faulty) toy.Meet();
}

// 4. Nothing separates the slices of a call.
inline void NoBarrierBetweenSlices(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  toy.Stage();
  toy.Meet();
  toy.Gather();
  if (!faulty) toy.Meet();
}

// 5. A byte offset is added to a typed pointer.
inline void ByteOffsetOnTypedPointer(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  toy.Stage();
  toy.Meet();
  for (uint32_t peer = 0; peer < toy.size; ++peer) {
    const uint64_t index = peer * toy.bytes / (faulty ? 1 : sizeof(int32_t));
    const auto* target = Global<int32_t>(toy.call.output).GetPhyAddr(index);
    toy.Copy(reinterpret_cast<Address>(target), toy.Window(peer), toy.bytes);
  }
  toy.Meet();
}

inline void GatherPiece(Toy& toy, Span piece, uint64_t slot) {
  toy.Copy(toy.Spare(toy.rank) + slot, toy.call.input + piece.offset, piece.bytes);
  toy.Meet();
  for (uint32_t peer = 0; peer < toy.size; ++peer) {
    toy.Copy(toy.OutputOf(peer) + piece.offset, toy.Spare(peer) + slot, piece.bytes);
  }
}

// 6. The short last round gives the cores other offsets in the window than the full ones.
inline void ShortLastRound(Toy& toy, bool faulty) {
  constexpr uint64_t kPerCore = 2048;
  const uint64_t blocks = GetBlockNum();
  for (uint64_t index = 0; index * blocks * kPerCore < toy.bytes; ++index) {
    const Span round = Span{0, toy.bytes}.Piece(index, blocks * kPerCore);
    const uint64_t step = EvenStep(round.bytes, blocks);
    GatherPiece(toy, round.Piece(toy.block, step), toy.block * (faulty ? step : kPerCore));
    toy.Meet();
  }
}

// 7. The last share is larger, and spills from the first half of the window into the second.
inline void LastShareSpills(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  const uint64_t share = RoundDown(toy.bytes / 3, kBurstBytes);
  const uint64_t last = toy.bytes - 2 * share;
  const uint64_t half = faulty ? share : last;
  for (uint64_t i = 0; i < 3; ++i)
    GatherPiece(toy, {i * share, i < 2 ? share : last}, i % 2 * half);
  toy.Meet();
}

// 8. With fewer cores than ranks, a core leaves the function where it should leave a loop.
inline void LeavesEarly(Toy& toy, bool faulty) {
  if (toy.block == 0) toy.Stage();
  SyncAll();
  toy.Meet();
  for (uint32_t turn = 0; turn < DivideUp(toy.size, GetBlockNum()); ++turn) {
    const uint32_t peer = turn * GetBlockNum() + toy.block;
    if (peer >= toy.size && faulty) return;
    if (peer >= toy.size) break;
    toy.Copy(toy.OutputOf(peer), toy.Window(peer), toy.bytes);
  }
  SyncAll();
  toy.Meet();
}

// 9. An array for each rank has only 8 items.
inline void EightRanksOnly(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  TBuf<> buffer;
  toy.pipe.InitBuffer(buffer, (faulty ? 8 : 64) * sizeof(Address));
  const auto windows = buffer.Get<Address>();
  for (uint32_t peer = 0; peer < toy.size; ++peer) windows.SetValue(peer, toy.Window(peer));
  toy.Stage();
  toy.Meet();
  for (uint32_t peer = 0; peer < toy.size; ++peer) {
    toy.Copy(toy.OutputOf(peer), windows.GetValue(peer), toy.bytes);
  }
  toy.Meet();
}

// Calls take the halves of a window in turn, which spares the closing barrier if all shares fit.
constexpr uint64_t kHalfBytes = 24 * kKiB;

inline void PushThroughHalves(Toy& toy, bool fitsInHalf) {
  if (toy.block != 0) return;
  const uint64_t start = fitsInHalf ? toy.parity * kHalfBytes : 0;
  for (uint32_t peer = 0; peer < toy.size; ++peer) {
    toy.Copy(toy.Spare(peer) + start + toy.rank * toy.bytes, toy.call.input, toy.bytes);
  }
  toy.Meet();
  toy.Copy(toy.call.output, toy.Spare(toy.rank) + start, toy.size * toy.bytes);
  if (!fitsInHalf) toy.Meet();
}

// 10. The limit for the small window is twice what a half holds.
inline void LimitTooHigh(Toy& toy, bool faulty) {
  PushThroughHalves(toy, toy.size * toy.bytes <= (faulty ? 2 : 1) * kHalfBytes);
}

// 11. In place, the output is written while other cores still read the input.
inline void OverwritesInput(Toy& toy, bool faulty) {
  const bool reduces = toy.block == toy.size;
  if (!reduces) {
    toy.Copy(toy.Window(toy.block) + toy.rank * toy.bytes, toy.call.input, toy.bytes);
    toy.Set(toy.Flag(toy.block, toy.rank), 1);
  }
  if (!faulty) SyncAll();
  for (uint32_t peer = 0; reduces && peer < toy.size; ++peer) {
    const Address share = toy.Window(toy.rank) + peer * toy.bytes;
    toy.WaitFor(toy.Flag(toy.rank, peer), 1);
    peer == 0 ? toy.Copy(toy.call.output, share, toy.bytes)
              : toy.AddTo(toy.call.output, share, toy.bytes);
    PipeBarrier<PIPE_ALL>();
  }
}

// 12. A copy padded to 32 bytes zeroes the tag counters beside its own.
inline void PaddingWipesCounters(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  TBuf<> buffer;
  toy.pipe.InitBuffer(buffer, kUnitBytes);
  const auto unit = buffer.Get<int32_t>();
  const auto meetInPairs = [&] {
    for (uint32_t peer = 0; peer < toy.size; ++peer) {
      const Address counter = toy.Flag(toy.rank, 100) + peer * sizeof(int32_t);
      Transfer::Load(unit, counter, sizeof(int32_t));
      PipeBarrier<PIPE_ALL>();
      const int32_t tag = unit.GetValue(0) + 1;
      for (uint32_t i = 0; i < 8; ++i) unit.SetValue(i, i == 0 ? tag : 0);
      PipeBarrier<PIPE_ALL>();
      Transfer::Store(counter, unit, faulty ? kUnitBytes : sizeof(int32_t));
      PipeBarrier<PIPE_ALL>();
      toy.Set(toy.Flag(peer, toy.rank), tag);
      toy.WaitFor(toy.Flag(toy.rank, peer), tag);
    }
  };
  toy.Stage();
  meetInPairs();
  toy.Gather();
  meetInPairs();
}

// 13. A barrier resets its flag on the wrong rank.
inline void ResetsWrongFlag(Toy& toy, bool faulty) {
  if (toy.block != 0) return;
  const auto meet = [&](uint32_t bank) {
    const uint32_t first = bank * toy.size;
    for (uint32_t peer = 0; peer < toy.size; ++peer) toy.Set(toy.Flag(peer, first + toy.rank), 1);
    for (uint32_t peer = 0; peer < toy.size; ++peer) {
      toy.WaitFor(toy.Flag(toy.rank, first + peer), 1);
      toy.Set(toy.Flag(faulty ? peer : toy.rank, first + peer), 0);
    }
  };
  toy.Stage();
  meet(0);
  toy.Gather();
  meet(1);
}

// 14. The test for using the halves looks at one share instead of all.
inline void TestsOneShare(Toy& toy, bool faulty) {
  PushThroughHalves(toy, (faulty ? 1 : toy.size) * toy.bytes <= kHalfBytes);
}
