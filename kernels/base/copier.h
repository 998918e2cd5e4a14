// Copies within global memory, through two tiles so that a load overlaps the store before it.
#pragma once

#include "base/transfer.h"

namespace hccl {

class Copier {
 public:
  AICORE_INLINE explicit Copier(uint32_t localBytes)
      : tileBytes_(RoundDown(localBytes / kDoubleBuffer, kBurstBytes)) {
    GetTPipePtr()->InitBuffer(tiles_, kDoubleBuffer, tileBytes_);
  }

  AICORE_INLINE void Copy(Address target, Address source, uint64_t bytes) {
    if (target == source) return;
    for (uint64_t index = 0;; ++index) {
      const Span piece = TilePiece(bytes, index, tileBytes_);
      if (piece.bytes == 0) return;
      Tile tile = tiles_.AllocTensor<uint8_t>();
      Transfer::Load(tile, source + piece.offset, piece.bytes);
      tiles_.EnQue(tile);
      tile = tiles_.DeQue<uint8_t>();
      Transfer::Store(target + piece.offset, tile, piece.bytes);
      tiles_.FreeTensor(tile);
    }
  }

 private:
  uint32_t tileBytes_;
  AscendC::TQueBind<AscendC::TPosition::VECIN, AscendC::TPosition::VECOUT, 1> tiles_;
};

}  // namespace hccl
