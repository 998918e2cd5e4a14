// A barrier between the blocks of one index on all ranks, which also carries a note to each peer.
//
// It counts its own steps and resumes from the flag area, ignoring the host's tag: tags repeat when
// a graph is replayed and wrap with or without a clear, whereas a step count needs no clearing.
// A peer can be at most one step ahead, so odd and even steps use separate banks of slots.
#pragma once

#include "collective/comm.h"

namespace hccl {

class Barrier {
 public:
  // What one block needs of the signal area, and as much of its local buffer.
  AICORE_INLINE static uint32_t Bytes(const Comm& comm) { return 2 * comm.size * kUnitBytes; }

  AICORE_INLINE explicit Barrier(const Comm& comm) : comm_(comm) {
    GetTPipePtr()->InitBuffer(buffer_, Bytes(comm));
    outbox_ = buffer_.Get<uint64_t>();
    inbox_ = outbox_[BankWords()];

    // A rank signals itself too, so its own slots in the two banks hold its last two steps.
    AscendC::DataCopy(outbox_, Bank(comm.rank, 0), 2 * BankWords());
    Await<AscendC::HardEvent::MTE2_S>();
    const uint8_t even = StepIn(outbox_, comm.rank);
    const uint8_t odd = StepIn(inbox_, comm.rank);
    step_ = odd == static_cast<uint8_t>(even + 1) ? odd : even;
  }

  // Returns, with every pipe idle, once each peer has finished all that it issued before its call.
  AICORE_INLINE void Meet() {
    for (uint32_t peer = 0; peer < comm_.size; ++peer) Post(peer, 0);
    ExchangeNotes();
  }

  // Step and note share a word, so that one cannot arrive without the other.
  AICORE_INLINE void Post(uint32_t peer, uint64_t note) {
    outbox_.SetValue(peer * kSlotWords, note << kStepBits | static_cast<uint8_t>(step_ + 1));
  }

  // Meets after a `Post` to every peer.
  AICORE_INLINE void ExchangeNotes() {
    ++step_;
    AscendC::PipeBarrier<PIPE_ALL>();  // No signal may overtake a load or a store.
    for (uint32_t i = 1; i <= comm_.size; ++i) {
      const uint32_t peer = (comm_.rank + i) % comm_.size;
      AscendC::DataCopy(Bank(peer, step_)[comm_.rank * kSlotWords], outbox_[peer * kSlotWords],
                        kSlotWords);
    }
    Await<AscendC::HardEvent::MTE3_S>();  // Frees the outbox, and lands the signal to itself.
    for (uint32_t arrived = 0; arrived < comm_.size;) {
      AscendC::DataCopy(inbox_, Bank(comm_.rank, step_), BankWords());
      Await<AscendC::HardEvent::MTE2_S>();
      while (arrived < comm_.size && StepIn(inbox_, arrived) == step_) ++arrived;
    }
  }

  // Valid until the next meeting.
  AICORE_INLINE uint64_t NoteFrom(uint32_t peer) const {
    return inbox_.GetValue(peer * kSlotWords) >> kStepBits;
  }

 private:
  using Slots = AscendC::LocalTensor<uint64_t>;
  static constexpr uint32_t kSlotWords = kUnitBytes / sizeof(uint64_t);
  static constexpr uint32_t kStepBits = 8;

  AICORE_INLINE static uint8_t StepIn(const Slots& slots, uint32_t peer) {
    return static_cast<uint8_t>(slots.GetValue(peer * kSlotWords));
  }

  AICORE_INLINE uint32_t BankWords() const { return comm_.size * kSlotWords; }

  AICORE_INLINE AscendC::GlobalTensor<uint64_t> Bank(uint32_t rank, uint8_t step) const {
    const Address banks = comm_.signals.of[rank] + comm_.block * Bytes(comm_);
    return Global<uint64_t>(banks)[step % 2 * BankWords()];
  }

  const Comm& comm_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  Slots outbox_;
  Slots inbox_;
  uint8_t step_;
};

}  // namespace hccl
