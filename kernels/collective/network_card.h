// The 910B's RDMA network card, driven through the send queues that the host describes.
#pragma once

#include "base/transfer.h"

namespace hccl {

class NetworkCard {
 public:
  static constexpr uint32_t kLocalBytes = 2 * kUnitBytes;

  AICORE_INLINE explicit NetworkCard(Address info) : info_(info) {
    GetTPipePtr()->InitBuffer(buffer_, kLocalBytes);
  }

  // Has the card copy from this rank's output buffer to the peer's input buffer, once all that this
  // block has issued is complete. Writes to one peer land in order. Only one block may make them.
  AICORE_INLINE void Write(uint32_t peer, Address target, Address source, uint32_t bytes) {
    const Address queue = Read<Address>(info_ + kQueues) +
                          peer * Read(info_ + kQueuesPerPeer) * Read(info_ + kQueueRecordBytes);
    const Address headAt = Read<Address>(queue + kHead), tailAt = Read<Address>(queue + kTail);
    const uint32_t depth = Read(queue + kDepth);
    AscendC::PipeBarrier<PIPE_ALL>();
    const uint32_t head = ReadPastCache(headAt);
    while (head - ReadPastCache(tailAt) >= depth - 1) {
    }

    const Address slot = Read<Address>(queue + kRing) + head % depth * Read(queue + kSlotBytes);
    const uint64_t ownerBit = ~head >> 15 & 1;
    const uint64_t request[] = {Pair(kSignalledWrite | ownerBit << 7, bytes),
                                Pair(0, kOneSegment),
                                Pair(0, Key(peer, kPeersInput)),
                                target,
                                Pair(bytes, Key(peer, kOwnOutput)),
                                source};
    for (uint32_t i = 0; i < kRequestWords; ++i) Global<uint64_t>(slot).SetValue(i, request[i]);
    Flush(slot);
    Flush(slot + sizeof(request) - sizeof(uint64_t));

    const uint32_t doorbellHigh = Read(queue + kServiceLevel) << 16 | ((head + 1) & 0xffff);
    Store(Read<Address>(queue + kDoorbell), Pair(Read(queue), doorbellHigh), sizeof(uint64_t), 0);
    Store(headAt, head + 1, sizeof(uint32_t), 1);
  }

 private:
  // Byte offsets: in the description, in a queue's record, in a peer's memory record, in a region.
  static constexpr uint32_t kQueuesPerPeer = 8, kQueueRecordBytes = 12, kMemoryRecordBytes = 20,
                            kQueues = 24, kMemoryRecords = 56;
  static constexpr uint32_t kRing = 8, kSlotBytes = 16, kDepth = 20, kHead = 24, kTail = 32,
                            kDoorbell = 48, kServiceLevel = 56;
  static constexpr uint32_t kRegionBytes = 4, kRegions = 8;
  static constexpr uint32_t kKey = 16;

  static constexpr uint32_t kPeersInput = 1, kOwnOutput = 2;  // The regions that we use.
  static constexpr uint32_t kRequestWords = 6, kSignalledWrite = 3 | 1 << 8, kOneSegment = 1 << 24;

  template <typename T = uint32_t>
  AICORE_INLINE static T Read(Address address) {
    return Global<T>(address).GetValue(0);
  }

  AICORE_INLINE static void Flush(Address line) {
    AscendC::DataCacheCleanAndInvalid<uint32_t, AscendC::CacheLine::SINGLE_CACHE_LINE,
                                      AscendC::DcciDst::CACHELINE_OUT>(Global<uint32_t>(line));
  }

  AICORE_INLINE static uint32_t ReadPastCache(Address address) {
    Flush(address);
    return Read(address);
  }

  AICORE_INLINE static uint64_t Pair(uint64_t low, uint64_t high) { return high << 32 | low; }

  AICORE_INLINE uint32_t Key(uint32_t peer, uint32_t region) const {
    const Address record =
        Read<Address>(info_ + kMemoryRecords) + peer * Read(info_ + kMemoryRecordBytes);
    return Read(Read<Address>(record + kRegions) + region * Read(record + kRegionBytes) + kKey);
  }

  // The card's registers are written by a copy, after all that came before.
  AICORE_INLINE void Store(Address target, uint64_t value, uint32_t bytes, uint32_t unit) {
    const auto word = buffer_.Get<uint64_t>()[unit * kUnitBytes / sizeof(uint64_t)];
    word.SetValue(0, value);
    AscendC::PipeBarrier<PIPE_ALL>();
    Transfer::Store(target, word.ReinterpretCast<uint8_t>(), bytes);
  }

  Address info_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
};

}  // namespace hccl
