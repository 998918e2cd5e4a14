#include "fast/streaming.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace cpu_model::fast {

void CopyStreaming(uint8_t* target, const uint8_t* source, uint64_t bytes) {
  uint64_t done = 0;
#if defined(__x86_64__)
  // The CPU's own prefetching stops at each page and each tile. A prefetch never faults.
  constexpr uint64_t kLineBytes = 64, kAheadBytes = 2048;
  done = std::min(bytes, -reinterpret_cast<uintptr_t>(target) % kLineBytes);
  std::memcpy(target, source, done);
  for (; done + kLineBytes <= bytes; done += kLineBytes) {
    __builtin_prefetch(source + done + kAheadBytes);
    auto* to = reinterpret_cast<__m128i*>(target + done);
    const auto* from = reinterpret_cast<const __m128i*>(source + done);
#pragma GCC unroll 4
    for (uint64_t i = 0; i < kLineBytes / sizeof(__m128i); ++i) {
      _mm_stream_si128(to + i, _mm_loadu_si128(from + i));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(target + done, source + done, bytes - done);
}

}  // namespace cpu_model::fast
