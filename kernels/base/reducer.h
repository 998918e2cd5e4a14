// Combines arrays in global memory, tile by tile, with loads and stores double-buffered.
#pragma once

#include "base/arithmetic.h"
#include "base/operations.h"

namespace hccl {

template <typename Arithmetic>
class Reducer {
  using Element = typename Arithmetic::Element;
  static constexpr uint32_t kTiles = 2 * kDoubleBuffer + Arithmetic::kWorkTiles;

 public:
  AICORE_INLINE explicit Reducer(uint32_t localBytes)
      : tileBytes_(RoundDown(localBytes / kTiles, kBurstBytes)), arithmetic_(tileBytes_) {
    GetTPipePtr()->InitBuffer(operands_, kDoubleBuffer, tileBytes_);
    GetTPipePtr()->InitBuffer(results_, kDoubleBuffer, tileBytes_);
  }

  // Folds `sources.Source(0)`, `Source(1)` and so on, always in that order, so that results are
  // repeatable. The target may be one of the sources.
  template <typename Operation, typename Sources>
  AICORE_INLINE void Reduce(const Operation& operation, Address target, const Sources& sources,
                            uint64_t bytes) {
    for (uint64_t index = 0;; ++index) {
      const Span piece = TilePiece(bytes, index, tileBytes_);
      if (piece.bytes == 0) return;
      Tile result = results_.template AllocTensor<uint8_t>();
      ReduceTile(operation, result.template ReinterpretCast<Element>(), sources, piece);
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
                                Span piece) {
    const uint32_t count = Transfer::LoadedBytes(piece.bytes) / sizeof(Element);
    for (uint32_t i = 0; i < sources.SourceCount(); ++i) {
      Tile tile = operands_.template AllocTensor<uint8_t>();
      Transfer::Load(tile, sources.Source(i) + piece.offset, piece.bytes);
      operands_.EnQue(tile);
      auto operand = operands_.template DeQue<Element>();
      if (i == 0) {
        arithmetic_.Begin(result, operand, count);
      } else {
        arithmetic_.Fold(operation, result, operand, count);
      }
      operands_.FreeTensor(operand);
    }
    arithmetic_.End(operation, result, count);
  }

  uint32_t tileBytes_;
  Arithmetic arithmetic_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> operands_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> results_;
};

}  // namespace hccl
