// For each kind of finding, a few lines that break the rule, and a twin that keeps it. They run on
// two ranks of two blocks, before a correct all-gather.
#pragma once

#include "test/toy.h"

constexpr uint32_t kCount = 64;

inline LocalTensor<int32_t> NewTensor(Toy& toy) {
  TBuf<> buffer;
  toy.pipe.InitBuffer(buffer, kCount * sizeof(int32_t));
  return buffer.Get<int32_t>();
}

inline LocalTensor<int32_t> Ones(Toy& toy) {
  const auto tensor = NewTensor(toy);
  Duplicate(tensor, 1, kCount);
  PipeBarrier<PIPE_ALL>();
  return tensor;
}

// Zeroed memory for each block.
inline GlobalTensor<int32_t> Scratch(Toy& toy, uint32_t rank, uint32_t block) {
  return Global<int32_t>(toy.Flag(rank, 200 + 8 * block));
}
inline GlobalTensor<int32_t> Scratch(Toy& toy) { return Scratch(toy, toy.rank, toy.block); }

inline void Clean(const GlobalTensor<int32_t>& tensor) {
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(tensor);
}

inline void PipeRace(Toy& toy, bool faulty) {
  const auto tensor = NewTensor(toy);
  DataCopy(tensor, Scratch(toy), kCount);  // first side
  if (!faulty) Await<HardEvent::MTE2_V>();
  Adds(tensor, tensor, 1, kCount);  // second side
}

inline void CoreRace(Toy& toy, bool faulty) {
  const auto tensor = Ones(toy);
  if (toy.block == 0) DataCopy(Scratch(toy), tensor, kCount);
  if (!faulty) SyncAll(Global<int32_t>(toy.Flag(toy.rank, 0)), NewTensor(toy));
  if (toy.block == 1) DataCopy(tensor, Scratch(toy, toy.rank, 0), kCount);
}

inline void RankRace(Toy& toy, bool faulty) {
  const auto tensor = Ones(toy);
  if (toy.rank == 0) DataCopy(Scratch(toy), tensor, kCount);  // writing side
  PipeBarrier<PIPE_ALL>();
  if (!faulty) toy.Meet();
  if (toy.rank == 1) DataCopy(tensor, Scratch(toy, 0, toy.block), kCount);  // reading side
}

// Data no longer than a flag is still data.
inline void RankRaceOnOneUnit(Toy& toy, bool faulty) {
  const auto tensor = Ones(toy);
  if (toy.rank == 0) DataCopy(Scratch(toy), tensor, 8);
  if (!faulty) PipeBarrier<PIPE_MTE3>();
  toy.Meet();
  if (toy.rank == 0) return;
  DataCopy(tensor, Scratch(toy, 0, toy.block), 8);
  Await<HardEvent::MTE2_V>();
  Adds(tensor, tensor, 1, 8);
}

// Atomic copies need no order among themselves, but do with the one that sets the start value.
inline void CoreRaceOfAtomics(Toy& toy, bool faulty) {
  const auto tensor = Ones(toy);
  if (toy.block == 0) DataCopy(Scratch(toy), tensor, kCount);
  PipeBarrier<PIPE_ALL>();
  if (!faulty) SyncAll();
  SetAtomicAdd<int32_t>();
  DataCopy(Scratch(toy, toy.rank, 0), tensor, kCount);
  SetAtomicNone();
}

// Each block counts itself in, and the count then vouches for the data of all.
inline void CoreRaceOnCounter(Toy& toy, bool faulty) {
  const auto tensor = Ones(toy);
  DataCopy(Scratch(toy), tensor, kCount);
  if (!faulty) PipeBarrier<PIPE_MTE3>();
  SetAtomicAdd<int32_t>();
  DataCopy(Global<int32_t>(toy.Flag(toy.rank, 0)), tensor, 8);
  SetAtomicNone();
  PipeBarrier<PIPE_ALL>();
  while (static_cast<int32_t>(toy.Get(toy.Flag(toy.rank, 0))) < 2) {
  }
  DataCopy(NewTensor(toy), Scratch(toy, toy.rank, 1 - toy.block), kCount);
}

inline void Deadlock(Toy& toy, bool faulty) {
  toy.Set(toy.Flag(1 - toy.rank, toy.block), 1);
  toy.WaitFor(toy.Flag(toy.rank, toy.block), faulty ? 2 : 1);
}

inline void EventSetTwice(Toy& toy, bool faulty) {
  const TEventID first = toy.pipe.AllocEventID<HardEvent::V_S>();
  if (faulty) toy.pipe.ReleaseEventID<HardEvent::V_S>(first);
  const TEventID second = toy.pipe.FetchEventID(HardEvent::V_S);
  for (const TEventID id : (TEventID[]){first, second}) SetFlag<HardEvent::V_S>(id);
  for (const TEventID id : (TEventID[]){first, second}) WaitFlag<HardEvent::V_S>(id);
}

inline void EventNeverSet(Toy&, bool faulty) {
  set_flag(PIPE_V, PIPE_S, EVENT_ID1);
  wait_flag(PIPE_V, PIPE_S, faulty ? EVENT_ID2 : EVENT_ID1);
}

inline void EventLeftOver(Toy&, bool faulty) {
  SetFlag<HardEvent::V_S>(EVENT_ID3);
  if (!faulty) WaitFlag<HardEvent::V_S>(EVENT_ID3);
}

inline void OutOfBounds(Toy& toy, bool faulty) {
  const Address last = toy.call.input + toy.bytes - kUnitBytes;
  DataCopy(NewTensor(toy), Global<int32_t>(last)[faulty ? 1 : 0], 8);
}

inline void LocalOutOfBounds(Toy& toy, bool faulty) {
  Duplicate(NewTensor(toy), 1, kCount + faulty);
}

inline void Misaligned(Toy& toy, bool faulty) { Duplicate(NewTensor(toy)[faulty ? 4 : 8], 1, 8); }

inline void DroppedTail(Toy& toy, bool faulty) {
  DataCopy(NewTensor(toy), Scratch(toy), faulty ? 12 : 16);
}

inline void LocalOverflow(Toy& toy, bool faulty) {
  TBuf<> buffer;
  toy.pipe.InitBuffer(buffer, (faulty ? 240 : 200) * kKiB);
}

inline void LocalOverflowOfStaticTensor(Toy&, bool faulty) {
  Duplicate(LocalTensor<int32_t>(TPosition::VECCALC, (faulty ? 248 : 247) * kKiB, 8), 1, 8);
}

inline void UnwrittenData(Toy& toy, bool faulty) {
  const auto tensor = NewTensor(toy);
  Transfer::Load(tensor, toy.call.input, 3 * sizeof(int32_t));
  Await<HardEvent::MTE2_V>();
  Adds(tensor, tensor, 1, 8);
  Await<HardEvent::V_S>();
  tensor.GetValue(faulty ? 3 : 2);
}

inline void OperandOverlap(Toy& toy, bool faulty) {
  const auto tensor = Ones(toy);
  Adds(tensor[faulty ? 8 : 16], tensor, 1, 16);
}

inline void FreeSoOften(Toy& toy, int times) {
  TQue<TPosition::VECIN, 1> queue;
  toy.pipe.InitBuffer(queue, 1, kUnitBytes);
  auto tensor = queue.AllocTensor<int32_t>();
  while (times-- > 0) queue.FreeTensor(tensor);
}
inline void TensorLeak(Toy& toy, bool faulty) { FreeSoOften(toy, faulty ? 0 : 1); }
inline void DoubleFree(Toy& toy, bool faulty) { FreeSoOften(toy, faulty ? 2 : 1); }

inline void QueueMisuse(Toy& toy, bool faulty) {
  TQue<TPosition::VECIN, 1> queue;
  toy.pipe.InitBuffer(queue, 1, kUnitBytes);
  auto tensor = queue.AllocTensor<int32_t>();
  if (!faulty) queue.EnQue(tensor);
  tensor = queue.DeQue<int32_t>();
  queue.FreeTensor(tensor);
}

inline void StaleCacheOfWriter(Toy& toy, bool faulty) {
  auto value = Scratch(toy, toy.rank, 0);
  if (toy.block == 0) value.SetValue(0, 1);
  if (!faulty) Clean(value);
  SyncAll();
  if (toy.block == 1 && value.GetValue(0) != 1) Trap();
}

inline void StaleCacheOfReader(Toy& toy, bool faulty) {
  const auto flag = Scratch(toy, toy.rank, 0);
  if (toy.block == 1 && flag.GetValue(0) != 0) Trap();
  SyncAll();
  if (toy.block == 0) WriteGmByPassDCache(flag.GetPhyAddr(0), 1);
  for (bool isSet = toy.block == 0; !isSet; isSet = flag.GetValue(0) != 0) {
    if (!faulty) Clean(flag);
  }
}

inline void StaleCacheOfUnflushedFlag(Toy& toy, bool faulty) {
  auto theirs = Scratch(toy, toy.rank, 1 - toy.block);
  theirs.SetValue(0, 1);
  if (!faulty) Clean(theirs);
  while (ReadGmByPassDCache(Scratch(toy).GetPhyAddr(0)) == 0) {
  }
}

inline void StaleCacheOfSharedLine(Toy& toy, bool faulty) {
  auto value = Scratch(toy, toy.rank, 0)[toy.block * (faulty ? 1 : 16)];
  value.SetValue(0, 1);
  SyncAll();
  Clean(value);
}

inline void Unsupported(Toy& toy, bool faulty) {
  const auto whole = Ones(toy);
  // A constant mode would not compile.
  const volatile RoundMode mode = faulty ? RoundMode::CAST_NONE : RoundMode::CAST_RINT;
  Cast(whole.ReinterpretCast<float>(), whole, mode, kCount);
}

// The rest come after the all-gather.

inline void AtomicLeftOn(Toy&, bool faulty) {
  SetAtomicMax<float>();
  if (!faulty) SetAtomicNone();
}

inline void WrongResult(Toy& toy, bool faulty) {
  SyncAll();
  if (toy.rank != 1 || toy.block != 0) return;
  toy.Copy(toy.OutputOf(1) + 20, toy.call.input + (faulty ? 24 : 20), sizeof(int32_t));
}
