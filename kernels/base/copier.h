// Copies within global memory, through two tiles so that a load overlaps the store before it.
#pragma once

#include "base/transfer.h"

namespace hccl {

class Copier {
 public:
  using TileQueue = AscendC::TQueBind<AscendC::TPosition::VECIN, AscendC::TPosition::VECOUT, 1>;

  AICORE_INLINE explicit Copier(uint32_t localBytes)
      : tileBytes_(RoundDown(localBytes / kDoubleBuffer, kBurstBytes)) {
    GetTPipePtr()->InitBuffer(tiles_, kDoubleBuffer, tileBytes_);
  }

  AICORE_INLINE TileQueue& Tiles() { return tiles_; }
  AICORE_INLINE uint32_t TileBytes() const { return tileBytes_; }

  AICORE_INLINE void Copy(Address target, Address source, uint64_t bytes) {
    Queue(target, source, bytes);
    Flush();
  }

  // Leaves the last store to `Flush`. Short copies then share a tile, and their loads are under way
  // together.
  AICORE_INLINE void Queue(Address target, Address source, uint64_t bytes) {
    if (target == source) return;
    for (uint64_t index = 0;; ++index) {
      const Span piece = TilePiece(bytes, index, tileBytes_);
      if (piece.bytes == 0) return;
      if (count_ == kMostStores || used_ + piece.bytes > tileBytes_) Flush();
      if (count_ == 0) tile_ = tiles_.AllocTensor<uint8_t>();
      Transfer::Load(tile_[used_], source + piece.offset, piece.bytes);
      stores_[count_++] = {target + piece.offset, piece.bytes};
      used_ += RoundUp(piece.bytes, kUnitBytes);
    }
  }

  AICORE_INLINE void Flush() {
    if (count_ == 0) return;
    tiles_.EnQue(tile_);
    Tile tile = tiles_.DeQue<uint8_t>();
    for (uint32_t i = 0, at = 0; i < count_; at += RoundUp(stores_[i++].bytes, kUnitBytes)) {
      Transfer::Store(stores_[i].target, tile[at], stores_[i].bytes);
    }
    tiles_.FreeTensor(tile);
    count_ = used_ = 0;
  }

 private:
  struct Store {
    Address target;
    uint64_t bytes;
  };
  static constexpr uint32_t kMostStores = 32;

  uint32_t tileBytes_;
  TileQueue tiles_;
  Tile tile_;
  uint32_t used_ = 0;
  uint32_t count_ = 0;
  Store stores_[kMostStores];
};

}  // namespace hccl
