// Adds int64 arrays on a vector unit that has no such type: as 32-bit halves, and then the carries.
// It needs no shift or gather, which the 910 lacks.
#pragma once

#include "base/transfer.h"

namespace hccl {

class Int64Adder {
 public:
  static constexpr uint32_t kWorkTiles = 3;

  AICORE_INLINE explicit Int64Adder(uint32_t tileBytes) {
    GetTPipePtr()->InitBuffer(buffer_, kWorkTiles * tileBytes);
    carries_ = buffer_.Get<int32_t>();
    zeros_ = carries_[tileBytes / sizeof(int32_t)];
    spare_ = zeros_[tileBytes / sizeof(int32_t)];
  }

  AICORE_INLINE void AddTo(const AscendC::LocalTensor<int64_t>& sum,
                           const AscendC::LocalTensor<int64_t>& addend, uint32_t count) {
    const Halves a = sum.ReinterpretCast<int32_t>(), b = addend.ReinterpretCast<int32_t>();
    const uint32_t squares = DivideUp(count * sizeof(int64_t), kSquareBytes);
    const int32_t halves = 2 * count, quarters = 4 * count;
    const int32_t padded = squares * kSquareBytes / sizeof(int32_t);

    // The top bit of (a & b) | ((a | b) & ~(a + b)) is the carry out of a + b.
    const Quarters inverse = Bits(zeros_);  // The zeros are not needed yet.
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Duplicate(carries_, 0, padded);
    AscendC::Or(Bits(spare_), Bits(a), Bits(b), quarters);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::And(Bits(carries_), Bits(a), Bits(b), quarters);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Add(a, a, b, halves);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Not(inverse, Bits(a), quarters);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::And(Bits(spare_), Bits(spare_), inverse, quarters);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Or(Bits(carries_), Bits(carries_), Bits(spare_), quarters);

    // Clamping turns that bit into -1 or 0.
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Duplicate(spare_, -1, halves);
    AscendC::Duplicate(zeros_, 0, padded);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Max(carries_, carries_, spare_, halves);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Min(carries_, carries_, zeros_, halves);

    MoveCarriesToHighHalves(squares);
    AscendC::Sub(a, a, carries_, halves);
  }

 private:
  using Halves = AscendC::LocalTensor<int32_t>;
  using Quarters = AscendC::LocalTensor<uint16_t>;
  // What one transposition covers: 16 rows of 16 quarters.
  static constexpr uint32_t kRows = 16, kSquareBytes = kRows * kUnitBytes;

  AICORE_INLINE static Quarters Bits(const Halves& halves) {
    return halves.ReinterpretCast<uint16_t>();
  }

  // Operands start on whole units, so data can move by four bytes only while it is transposed. Then
  // row r holds quarter r % 4 of its numbers. A row of the low halves goes to row r + 2 of the
  // zeros, and those of the high halves are dropped.
  AICORE_INLINE void MoveCarriesToHighHalves(uint32_t squares) {
    Quarters carries[kRows], moved[kRows], kept[kRows];
    for (uint32_t row = 0; row < kRows; ++row) {
      carries[row] = Bits(carries_)[row * kRows];
      moved[row] = row % 4 < 2 ? Bits(zeros_)[(row + 2) * kRows] : Bits(spare_)[row * kRows];
      kept[row] = Bits(zeros_)[row * kRows];
    }
    const uint16_t stride = squares > 1 ? kRows : 0;  // With one repeat, it must be 0.
    const AscendC::TransDataTo5HDParams each(false, false, squares, stride, stride);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::TransDataTo5HD(moved, carries, each);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::TransDataTo5HD(carries, kept, each);
    AscendC::PipeBarrier<PIPE_V>();
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  Halves carries_, zeros_, spare_;
};

}  // namespace hccl
