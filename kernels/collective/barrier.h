// A barrier between the blocks of one index on all ranks.
//
// It counts its own steps and resumes from the flag area, ignoring the host's tag: tags repeat when
// a graph is replayed and wrap with or without a clear, whereas a step count needs no clearing.
// A peer can be at most one step ahead, so odd and even steps use separate banks of slots.
#pragma once

#include "collective/address_cache.h"

namespace hccl {

class Barrier {
 public:
  // What one block needs of the signal area: its step count, and the two banks.
  AICORE_INLINE static uint32_t SignalBytes(const Comm& comm) {
    return (1 + 2 * BankSlots(comm)) * kUnitBytes;
  }

  // What it takes of the local buffer.
  AICORE_INLINE static uint32_t Bytes(const Comm& comm) {
    return Radix(comm) * kUnitBytes + AddressCache::LocalBytes(comm.signals.of, comm.size);
  }

  // Waits for all loads so far.
  AICORE_INLINE explicit Barrier(const Comm& comm)
      : comm_(comm),
        areas_(comm.signals.of, comm.size),
        offset_(comm.block * SignalBytes(comm)),
        own_(comm.signals.of[comm.rank] + offset_) {
    GetTPipePtr()->InitBuffer(buffer_, Radix(comm) * kUnitBytes);
    outbox_ = buffer_.Get<uint64_t>();
    inbox_ = outbox_[kSlotWords];
    AscendC::DataCopy(outbox_, Global<uint64_t>(own_), kSlotWords);
    Await<AscendC::HardEvent::MTE2_S>();
    step_ = outbox_.GetValue(0) >> kFlagBits;
  }

  // Returns, with every pipe idle, once each peer has finished all that it issued before its call.
  AICORE_INLINE void Meet() {
    MeetWith(0);
    AscendC::PipeBarrier<PIPE_ALL>();
  }

  // Returns the flags that any rank raised. This block's signals may still be under way.
  AICORE_INLINE uint8_t MeetWith(uint8_t flags) {
    const uint32_t size = comm_.size, radix = Radix(comm_);
    uint64_t slots = (1 + ++step_ % 2 * BankSlots(comm_)) * kUnitBytes;
    // Dissemination: each pass multiplies the ranks that this one has heard of by the radix.
    for (uint32_t distance = 1; distance == 1 || distance < size; distance *= radix) {
      const uint32_t partners = Lesser(radix - 1, (size - 1) / distance);
      AscendC::PipeBarrier<PIPE_ALL>();  // No signal may overtake a load or a store.
      outbox_.SetValue(0, step_ << kFlagBits | flags);
      Await<AscendC::HardEvent::S_MTE3>();
      for (uint32_t i = 0; i < partners; ++i) {
        const Address area = areas_[(comm_.rank + (i + 1) * distance) % size] + offset_;
        AscendC::DataCopy(Global<uint64_t>(area + slots)[i * kSlotWords], outbox_, kSlotWords);
      }
      AscendC::DataCopy(Global<uint64_t>(own_), outbox_, kSlotWords);
      flags |= WaitForSignals(own_ + slots, partners);
      slots += partners * kUnitBytes;
    }
    return flags;
  }

  // The meetings so far, in all launches. It is the same on every rank.
  AICORE_INLINE uint64_t Step() const { return step_; }

 private:
  static constexpr uint32_t kSlotWords = kUnitBytes / sizeof(uint64_t);
  // Step and flags share a word, so that one cannot arrive without the other.
  static constexpr uint32_t kFlagBits = 8;
  // Up to here a block signals every peer. Beyond, several passes of few signals take less time.
  static constexpr uint32_t kMostForOnePass = 64, kMultiPassRadix = 4;

  AICORE_INLINE static uint32_t Radix(const Comm& comm) {
    return comm.size <= kMostForOnePass ? Greater(comm.size, 2) : kMultiPassRadix;
  }
  AICORE_INLINE static uint32_t BankSlots(const Comm& comm) {
    return Lesser(comm.size, kMostForOnePass) - 1;
  }

  AICORE_INLINE uint8_t WaitForSignals(Address slots, uint32_t count) {
    uint8_t flags = 0;
    for (uint32_t arrived = 0; arrived < count;) {
      AscendC::DataCopy(inbox_, Global<uint64_t>(slots), count * kSlotWords);
      Await<AscendC::HardEvent::MTE2_S>();
      for (; arrived < count; ++arrived) {
        const uint64_t word = inbox_.GetValue(arrived * kSlotWords);
        if (word >> kFlagBits != step_) break;
        flags |= word;
      }
    }
    return flags;
  }

  const Comm& comm_;
  const AddressCache areas_;
  const uint64_t offset_;
  const Address own_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  AscendC::LocalTensor<uint64_t> outbox_, inbox_;
  uint64_t step_;
};

}  // namespace hccl
