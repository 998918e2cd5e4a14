// All-to-all between ranks that reach each other only through their network cards.
//
// The cards know just two buffers of each rank, which other operators fill from the start. So a
// rank keeps a box for each peer at their ends: outgoing in `spare`, incoming in `window`. A signal
// is a word that leftover data will not match. Its reader clears it, so tags play no part.
#pragma once

#include "base/copier.h"
#include "collective/call.h"
#include "collective/network_card.h"

namespace hccl {

class Mailboxes {
 public:
  AICORE_INLINE explicit Mailboxes(const Comm& comm)
      : comm_(comm),
        boxBytes_(kHeaderBytes + EvenStep(kMostBytes, comm.size)),
        card_(comm.networkCard),
        copier_(kCopierBytes) {
    pipe_.InitBuffer(buffer_, 3 * kUnitBytes);
    raised_ = buffer_.Get<uint64_t>();
    lowered_ = raised_[kUnitWords];
    seen_ = lowered_[kUnitWords];
    raised_.SetValue(0, kRaised);
    lowered_.SetValue(0, 0);
    Await<AscendC::HardEvent::S_MTE3>();
  }

  // Returns once all the block's peers have taken their shares. With no bytes, it is a barrier.
  AICORE_INLINE void AllToAll(Address output, Address input, uint64_t bytes) {
    if (bytes * comm_.size > kMostBytes) AscendC::Trap();
    for (uint32_t peer = comm_.block; peer < comm_.size; peer += comm_.blocks) {
      if (peer == comm_.rank) {
        copier_.Copy(output + peer * bytes, input + peer * bytes, bytes);
      } else {
        Send(peer, input + peer * bytes, bytes);
      }
    }
    for (uint32_t peer = comm_.block; peer < comm_.size; peer += comm_.blocks) {
      if (peer == comm_.rank) continue;
      Wait(peer, kArrived);
      copier_.Copy(output + peer * bytes, Inbox(comm_.rank, peer) + kHeaderBytes, bytes);
      Signal(peer, kTaken);
    }
    for (uint32_t peer = comm_.block; peer < comm_.size; peer += comm_.blocks) {
      if (peer != comm_.rank) Wait(peer, kTaken);
    }
    AscendC::PipeBarrier<PIPE_ALL>();
  }

 private:
  static constexpr uint64_t kMostBytes = 4 * kMiB;  // The host's limit, for all shares.
  static constexpr uint32_t kCopierBytes = 128 * kKiB;
  static constexpr uint64_t kHeaderBytes = kBurstBytes, kArrived = 0, kTaken = kHeaderBytes / 2;
  static constexpr uint64_t kRaised = 0x9e3779b97f4a7c15;
  static constexpr uint32_t kUnitWords = kUnitBytes / sizeof(uint64_t);

  AICORE_INLINE Address Inbox(uint32_t rank, uint32_t sender) const {
    return comm_.window.of[rank] + comm_.window.bytes - (sender + 1) * boxBytes_;
  }
  AICORE_INLINE Address Outbox(uint32_t receiver) const {
    return comm_.spare.of[comm_.rank] + comm_.spare.bytes - (receiver + 1) * boxBytes_;
  }

  AICORE_INLINE void Send(uint32_t peer, Address share, uint64_t bytes) {
    Transfer::Store(Outbox(peer), raised_.ReinterpretCast<uint8_t>(), sizeof(kRaised));
    if (bytes != 0) {
      copier_.Copy(Outbox(peer) + kHeaderBytes, share, bytes);
      card_.Write(peer, Inbox(peer, comm_.rank) + kHeaderBytes, Outbox(peer) + kHeaderBytes, bytes);
    }
    Signal(peer, kArrived);
  }

  AICORE_INLINE void Signal(uint32_t peer, uint64_t signal) {
    card_.Write(peer, Inbox(peer, comm_.rank) + signal, Outbox(peer), sizeof(kRaised));
  }

  // The peer raises this signal again only after our next one, and that follows the clearing.
  AICORE_INLINE void Wait(uint32_t peer, uint64_t signal) {
    const Address word = Inbox(comm_.rank, peer) + signal;
    do {
      Transfer::Load(seen_.ReinterpretCast<uint8_t>(), word, sizeof(kRaised));
      Await<AscendC::HardEvent::MTE2_S>();
    } while (seen_.GetValue(0) != kRaised);
    Transfer::Store(word, lowered_.ReinterpretCast<uint8_t>(), sizeof(kRaised));
  }

  const Comm& comm_;
  const uint64_t boxBytes_;
  AscendC::TPipe pipe_;
  NetworkCard card_;
  Copier copier_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  AscendC::LocalTensor<uint64_t> raised_, lowered_, seen_;
};

}  // namespace hccl
