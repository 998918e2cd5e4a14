// The MemSet kernel: zeroes a list of regions.
#pragma once

#include "base/zeroer.h"

namespace hccl {

// The host's array of addresses, and its record of 16 int32 words for each.
class Regions {
 public:
  AICORE_INLINE Regions(GM_ADDR addresses, GM_ADDR records)
      : addresses_(Global<Address>(AddressOf(addresses))),
        words_(Global<int32_t>(AddressOf(records))) {}

  AICORE_INLINE uint32_t Count() const { return Word(0, kRegions); }

  AICORE_INLINE Span operator[](uint32_t region) const {
    const uint64_t elements = Word(region, kElementsPerCore) * (Word(region, kCores) - 1) +
                              Word(region, kElementsOfLastCore);
    return {addresses_.GetValue(region), elements * sizeof(int32_t) - Word(region, kPaddingBytes)};
  }

 private:
  enum Field : uint32_t {
    kRegions = 0,
    kCores = 1,
    kElementsPerCore = 4,
    kElementsOfLastCore = 9,
    kPaddingBytes = 15,
    kFields = 16,
  };

  AICORE_INLINE uint64_t Word(uint32_t region, Field field) const {
    return words_.GetValue(region * kFields + field);
  }

  AscendC::GlobalTensor<Address> addresses_;
  AscendC::GlobalTensor<int32_t> words_;
};

// For a region that no copy fits. The scalar cache writes whole lines back, which could undo the
// zeros of a neighbouring region, so those are zeroed in the cached lines too.
AICORE_INLINE void ZeroCacheLinesOf(Span tiny, const Regions& regions) {
  constexpr uint64_t kLineBytes = 64;
  for (uint32_t i = 0; i < regions.Count(); ++i) {
    const Span region = regions[i];
    const Address begin = Greater(region.offset, RoundDown(tiny.offset, kLineBytes));
    const Address end = Lesser(region.End(), RoundUp(tiny.End(), kLineBytes));
    for (Address byte = begin; byte < end; ++byte) Global<uint8_t>(byte).SetValue(0, 0);
  }
}

AICORE_INLINE bool FitsACopy(Span region) { return kHasPaddedCopy || region.bytes >= kUnitBytes; }

// The launch has the block count of the last region, so every region is divided anew.
AICORE_INLINE void MemSet(GM_ADDR addresses, GM_ADDR records) {
  const Regions regions(addresses, records);
  const uint32_t block = AscendC::GetBlockIdx();
  const uint32_t blocks = AscendC::GetBlockNum();
  AscendC::TPipe pipe;
  Zeroer zeroer;
  for (uint32_t i = 0; i < regions.Count(); ++i) {
    const Span region = regions[i];
    // Short regions have only a first part, which goes to each block in turn.
    if (FitsACopy(region))
      zeroer.ZeroPart(region.offset, region.bytes, (block + i) % blocks, blocks);
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  for (uint32_t i = 0; block == 0 && i < regions.Count(); ++i) {
    if (!FitsACopy(regions[i])) ZeroCacheLinesOf(regions[i], regions);
  }
}

}  // namespace hccl
