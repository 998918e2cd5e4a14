// Combines arrays in global memory, tile by tile, with loads and stores double-buffered.
#pragma once

#include "base/arithmetic.h"
#include "base/operations.h"

namespace hccl {

template <typename Arithmetic>
class Reducer {
  using Element = typename Arithmetic::Element;

 public:
  // The tiles of `batch` sources are loaded together, and more if the arrays are short.
  AICORE_INLINE explicit Reducer(uint32_t localBytes, uint32_t batch = 1)
      : tileBytes_(RoundDown(localBytes / (kDoubleBuffer * (batch + 1) + Arithmetic::kWorkTiles),
                             kBurstBytes)),
        batchBytes_(batch * tileBytes_),
        arithmetic_(tileBytes_) {
    GetTPipePtr()->InitBuffer(operands_, kDoubleBuffer, batchBytes_);
    GetTPipePtr()->InitBuffer(results_, kDoubleBuffer, tileBytes_);
  }

  // Folds `sources.Source(0)`, `Source(1)` and so on, always in that order, so that results are
  // repeatable. Only the order of the loads depends on `rotation`. The target may be a source.
  template <typename Operation, typename Sources>
  AICORE_INLINE void Reduce(const Operation& operation, Address target, const Sources& sources,
                            uint64_t bytes, uint32_t rotation = 0) {
    for (uint64_t index = 0;; ++index) {
      const Span piece = TilePiece(bytes, index, tileBytes_);
      if (piece.bytes == 0) return;
      Tile result = results_.template AllocTensor<uint8_t>();
      ReduceTile(operation, result.template ReinterpretCast<Element>(), sources, piece, rotation);
      results_.EnQue(result);
      result = results_.template DeQue<uint8_t>();
      Transfer::Store(target + piece.offset, result, piece.bytes);
      results_.FreeTensor(result);
    }
  }

 private:
  template <typename Operation, typename Sources>
  AICORE_INLINE void ReduceTile(const Operation& operation,
                                const AscendC::LocalTensor<Element>& result, const Sources& sources,
                                Span piece, uint32_t rotation) {
    const uint32_t count = Transfer::LoadedBytes(piece.bytes) / sizeof(Element);
    const uint32_t stride = RoundUp(piece.bytes, kUnitBytes), batch = batchBytes_ / stride;
    for (uint32_t first = 0; first < sources.SourceCount(); first += batch) {
      const uint32_t loads = Lesser(batch, sources.SourceCount() - first);
      Tile tiles = operands_.template AllocTensor<uint8_t>();
      for (uint32_t turn = 0; turn < loads; ++turn) {
        const uint32_t i = (rotation + turn) % loads;
        Transfer::Load(tiles[i * stride], sources.Source(first + i) + piece.offset, piece.bytes);
      }
      operands_.EnQue(tiles);
      auto operands = operands_.template DeQue<Element>();
      for (uint32_t i = 0; i < loads; ++i) {
        const auto operand = operands[i * stride / sizeof(Element)];
        if (first + i == 0) {
          arithmetic_.Begin(result, operand, count);
        } else {
          arithmetic_.Fold(operation, result, operand, count);
        }
      }
      operands_.FreeTensor(operands);
    }
    arithmetic_.End(operation, result, count);
  }

  uint32_t tileBytes_;
  uint32_t batchBytes_;
  Arithmetic arithmetic_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> operands_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> results_;
};

}  // namespace hccl
