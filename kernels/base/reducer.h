// Combines arrays in global memory. Several operands share a tile, and the first becomes the
// result.
#pragma once

#include "base/arithmetic.h"
#include "base/copier.h"

namespace hccl {

template <typename Arithmetic>
class Reducer {
  using Element = typename Arithmetic::Element;
  using Position = AscendC::TPosition;

 public:
  // A tile holds `batch` operands, and more if the arrays are short.
  AICORE_INLINE explicit Reducer(uint32_t localBytes, uint32_t batch = 2)
      : operandBytes_(
            RoundDown(localBytes / (kDoubleBuffer * batch + Arithmetic::kWorkTiles), kBurstBytes)),
        copier_(kDoubleBuffer * batch * operandBytes_),
        arithmetic_(operandBytes_) {}

  // It works through the same tiles, so flush it before a reduction.
  AICORE_INLINE Copier& GetCopier() { return copier_; }

  // Folds `sources.Source(0)`, `Source(1)` and so on, always in that order, so that results are
  // repeatable. Only the order of the loads depends on `rotation`. The target may be a source.
  template <typename Operation, typename Sources>
  AICORE_INLINE void Reduce(const Operation& operation, Address target, const Sources& sources,
                            uint64_t bytes, uint32_t rotation = 0) {
    for (uint64_t index = 0;; ++index) {
      const Span piece = TilePiece(bytes, index, operandBytes_);
      if (piece.bytes == 0) return;
      Tile result = FromVectorUnit(ReducePiece(operation, sources, piece, rotation));
      Transfer::Store(target + piece.offset, result, piece.bytes);
      copier_.Tiles().FreeTensor(result);
    }
  }

 private:
  template <typename Operation, typename Sources>
  AICORE_INLINE Tile ReducePiece(const Operation& operation, const Sources& sources, Span piece,
                                 uint32_t rotation) {
    const uint32_t count = Transfer::LoadedBytes(piece.bytes) / sizeof(Element);
    const uint32_t stride = RoundUp(piece.bytes, kUnitBytes), batch = copier_.TileBytes() / stride;
    const uint32_t operands = sources.SourceCount();
    AscendC::LocalTensor<Element> result;
    for (uint32_t first = 0; first < operands; first += batch) {
      const uint32_t loads = Lesser(batch, operands - first);
      Tile tile = copier_.Tiles().template AllocTensor<uint8_t>();
      for (uint32_t turn = 0; turn < loads; ++turn) {
        const uint32_t i = (rotation + turn) % loads;
        Transfer::Load(tile[i * stride], sources.Source(first + i) + piece.offset, piece.bytes);
      }
      tile = ToVectorUnit(tile);
      if (first == 0) {
        result = tile.ReinterpretCast<Element>();
        arithmetic_.Begin(result, count);
      }
      for (uint32_t i = first == 0 ? 1 : 0; i < loads; ++i) {
        arithmetic_.Fold(operation, result, tile[i * stride].ReinterpretCast<Element>(), count);
      }
      if (first == 0) continue;
      tile = FromVectorUnit(tile);  // The queue takes a tile back only from the store pipe.
      copier_.Tiles().FreeTensor(tile);
    }
    arithmetic_.End(operation, result, count);
    return result.template ReinterpretCast<uint8_t>();
  }

  AICORE_INLINE Tile ToVectorUnit(const Tile& tile) {
    return HandOver<Position::GM, Position::VECIN>(tile);
  }
  AICORE_INLINE Tile FromVectorUnit(const Tile& tile) {
    return HandOver<Position::VECOUT, Position::GM>(tile);
  }

  template <Position kFrom, Position kTo>
  AICORE_INLINE Tile HandOver(const Tile& tile) {
    copier_.Tiles().template EnQue<kFrom, kTo>(tile);
    return copier_.Tiles().template DeQue<kFrom, kTo, uint8_t>();
  }

  uint32_t operandBytes_;
  Copier copier_;
  Arithmetic arithmetic_;
};

}  // namespace hccl
