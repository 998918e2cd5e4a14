// An address table, copied to the local buffer if it is in global memory. There, the scalar unit
// would wait for each cache line in turn.
#pragma once

#include "collective/comm.h"

namespace hccl {

class AddressCache {
 public:
  AICORE_INLINE static uint32_t LocalBytes(const AddressTable& table, uint32_t ranks) {
    return RoundUp(table.InMemory(ranks).bytes, kUnitBytes);
  }

  // The caller must wait for the load, so that one wait can serve several.
  AICORE_INLINE AddressCache(const AddressTable& table, uint32_t ranks) : table_(table) {
    const Span items = table.InMemory(ranks);
    if (items.bytes == 0) return;
    GetTPipePtr()->InitBuffer(buffer_, LocalBytes(table, ranks));
    Transfer::Load(buffer_.Get<uint8_t>(), items.offset, items.bytes);
    items_ = buffer_.Get<Address>();
  }

  AICORE_INLINE Address operator[](uint32_t rank) const { return table_.At(rank, items_); }

 private:
  const AddressTable& table_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  AscendC::LocalTensor<Address> items_;
};

}  // namespace hccl
