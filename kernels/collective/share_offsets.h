// Tells a rank where its share begins in each peer's input. In a V form, only that peer knows.
#pragma once

#include "collective/address_cache.h"
#include "collective/shares.h"

namespace hccl {

class ShareOffsets {
 public:
  AICORE_INLINE static uint32_t LocalBytes(const Comm& comm) { return comm.size * kUnitBytes; }

  // Before a meeting, and only once.
  AICORE_INLINE void Publish(const Comm& comm, const Shares& shares, Address table) {
    GetTPipePtr()->InitBuffer(buffer_, LocalBytes(comm));
    words_ = buffer_.Get<uint64_t>();
    for (uint32_t peer = 0; peer < comm.size; ++peer) words_.SetValue(peer, shares.Of(peer).offset);
    Await<AscendC::HardEvent::S_MTE3>();
    Transfer::Store(table, buffer_.Get<uint8_t>(), comm.size * sizeof(uint64_t));
  }

  // After that meeting. Each peer's table is `offset` bytes into its area.
  AICORE_INLINE void Fetch(const Comm& comm, const AddressCache& areas, uint64_t offset) {
    for (uint32_t peer = 0; peer < comm.size; ++peer) {
      Transfer::Load(buffer_.Get<uint8_t>()[peer * kUnitBytes],
                     areas[peer] + offset + comm.rank * sizeof(uint64_t), sizeof(uint64_t));
    }
    Await<AscendC::HardEvent::MTE2_S>();
  }

  AICORE_INLINE uint64_t In(uint32_t peer) const {
    return words_.GetValue(peer * kUnitBytes / sizeof(uint64_t));
  }

 private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  AscendC::LocalTensor<uint64_t> words_;
};

}  // namespace hccl
