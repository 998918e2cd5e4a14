// Byte ranges, and the arithmetic that cuts them.
#pragma once

#include "base/inline.h"

namespace hccl {

constexpr uint64_t kKiB = 1024, kMiB = 1024 * kKiB;
constexpr uint64_t kUnitBytes = 32;    // What a plain copy moves, and how local operands align.
constexpr uint64_t kBurstBytes = 512;  // Global memory is fastest from multiples of this.

AICORE_INLINE uint64_t Lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
AICORE_INLINE uint64_t Greater(uint64_t a, uint64_t b) { return a > b ? a : b; }
AICORE_INLINE uint64_t DivideUp(uint64_t value, uint64_t by) { return (value + by - 1) / by; }
AICORE_INLINE uint64_t RoundDown(uint64_t value, uint64_t to) { return value / to * to; }
AICORE_INLINE uint64_t RoundUp(uint64_t value, uint64_t to) { return DivideUp(value, to) * to; }

struct Span {
  uint64_t offset;
  uint64_t bytes;

  AICORE_INLINE uint64_t End() const { return offset + bytes; }

  // Piece number `index` when this span is cut every `step` bytes; empty past the end.
  AICORE_INLINE Span Piece(uint64_t index, uint64_t step) const {
    const uint64_t skipped = Lesser(index * step, bytes);
    return {offset + skipped, Lesser(step, bytes - skipped)};
  }

  // The same, but a remainder of less than a unit joins the piece before it.
  AICORE_INLINE Span WholeUnitPiece(uint64_t index, uint64_t step) const {
    if (bytes < kUnitBytes) return {offset, index == 0 ? bytes : 0};
    const Span units{offset, RoundDown(bytes, kUnitBytes)};
    Span piece = units.Piece(index, RoundUp(step, kUnitBytes));
    if (piece.bytes != 0 && piece.End() == units.End()) piece.bytes += bytes % kUnitBytes;
    return piece;
  }
};

// The step that cuts `bytes` into at most `parts` pieces, each starting on a burst.
AICORE_INLINE uint64_t EvenStep(uint64_t bytes, uint64_t parts) {
  return RoundUp(DivideUp(bytes, parts), kBurstBytes);
}

}  // namespace hccl
