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
  constexpr uint64_t kStep = sizeof(__m128i);
  done = std::min(bytes, -reinterpret_cast<uintptr_t>(target) % kStep);
  std::memcpy(target, source, done);
  for (; done + kStep <= bytes; done += kStep) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(target + done, source + done, bytes - done);
}

}  // namespace cpu_model::fast
