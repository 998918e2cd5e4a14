// What the small test kernels share. They run on the 950's layout with int32, and signal each
// other in the vendor's manner: by comparing flags with values derived from the host's tag.
#pragma once

#include "collective/operators.h"
#include "layout/mesh.h"

using namespace AscendC;
using namespace hccl;

class Toy {
 public:
  Toy(const MeshArgs& args, Operator op)
      : call(ReadCall({op, sizeof(int32_t), 64 * kKiB}, args)),
        rank(args.rank),
        size(args.rankSize),
        block(GetBlockIdx()),
        bytes(call.bytes),
        parity((args.tag >> 16) % 2),
        copier(16 * kKiB),
        step_(int64_t{args.tag} << 16) {
    pipe.InitBuffer(words_, 2 * kUnitBytes);
  }

  ~Toy() { PipeBarrier<PIPE_ALL>(); }

  Address Window(uint32_t owner) const { return call.comm.window.of[owner]; }
  Address Spare(uint32_t owner) const { return call.comm.spare.of[owner]; }
  Address OutputOf(uint32_t peer) const { return call.output + call.received.Of(peer).offset; }
  // A zeroed 64-byte line. `Meet` uses those from 1000 on.
  Address Flag(uint32_t owner, uint32_t index) const {
    return call.links.signals.of[owner] + 64 * index;
  }

  void Copy(Address to, Address from, uint64_t count) {
    copier.Copy(to, from, count);
    PipeBarrier<PIPE_ALL>();
  }

  void AddTo(Address to, Address from, uint64_t count) {
    SetAtomicAdd<int32_t>();
    copier.Copy(to, from, count);
    SetAtomicNone();
  }

  // Does not wait for earlier stores. The rest of the unit is never written.
  void Set(Address flag, int64_t value) {
    const auto word = words_.Get<int64_t>();
    word.SetValue(0, value);
    Await<HardEvent::S_MTE3>();
    DataCopy(Global<int64_t>(flag), word, 4);
    Await<HardEvent::MTE3_S>();
  }

  int64_t Get(Address flag) {
    const auto word = words_.Get<int64_t>()[4];
    Await<HardEvent::S_MTE2>();
    DataCopy(word, Global<int64_t>(flag), 4);
    Await<HardEvent::MTE2_S>();
    return word.GetValue(0);
  }

  void WaitFor(Address flag, int64_t value) {
    while (Get(flag) < value) {
    }
  }

  // With the block of the same index on every rank. The next rank hears of it first.
  void Meet() {
    ++step_;
    const uint32_t first = 1000 + block * size;
    for (uint32_t i = 1; i <= size; ++i) Set(Flag((rank + i) % size, first + rank), step_);
    for (uint32_t peer = 0; peer < size; ++peer) WaitFor(Flag(rank, first + peer), step_);
  }

  void Stage() { Copy(Window(rank), call.input, bytes); }
  void Gather() {
    for (uint32_t peer = 0; peer < size; ++peer) Copy(OutputOf(peer), Window(peer), bytes);
  }

  const Call call;
  const uint32_t rank, size, block;
  const uint64_t bytes;
  const uint32_t parity;  // Of the call.
  TPipe pipe;
  Copier copier;

 private:
  TBuf<> words_;
  int64_t step_;
};
