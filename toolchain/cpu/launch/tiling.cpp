#include "launch/tiling.h"

#include <algorithm>
#include <array>

#include "launch/kernel_launch.h"

namespace launch {
namespace {

using cpu_model::Access;
using cpu_model::kUnitBytes;
using cpu_model::RoundUp;

uint64_t BlockFactor(const ElementwiseCall& call, uint64_t count, uint32_t cores) {
  if (call.blockFactor != 0) return call.blockFactor;
  const uint64_t even = DivideUp(count, cores);
  if (call.hasKeyWord) return count < 1024 ? count : RoundUp(even, kUnitBytes / call.elementBytes);
  return count * call.elementBytes < 64 * cores ? count : RoundUp(even, 128);
}

// A MemSet record counts int32 elements, which the vendor's kernel fills in passes.
constexpr uint64_t kUnitElements = kUnitBytes / sizeof(int32_t);
constexpr uint64_t kRepeatElements = 64;
constexpr uint64_t kPassElements = 255 * kRepeatElements;

void PackCoreShare(Packed& records, size_t offset, uint64_t elements) {
  const uint64_t rest = elements % kPassElements;
  for (const uint64_t word : {elements, elements / kPassElements, elements - rest,
                              DivideUp(rest, kUnitElements), DivideUp(rest, kRepeatElements)}) {
    records.U32(offset, word);
    offset += 4;
  }
}

// Returns how many cores the region needs.
uint32_t PackRecord(Packed& records, size_t offset, uint64_t bytes, uint32_t regions,
                    uint32_t cores) {
  const uint64_t padded = RoundUp(bytes, kUnitBytes);
  const uint64_t elements = padded / sizeof(int32_t);
  const uint64_t perCore =
      padded <= 256 * cores ? elements : RoundUp(DivideUp(elements, cores), kUnitElements);
  const uint32_t needed = DivideUp(elements, perCore);
  records.U32(offset, regions);
  records.U32(offset + 4, needed);
  records.U32(offset + 8, kPassElements);
  records.U32(offset + 12, kPassElements / kUnitElements);
  PackCoreShare(records, offset + 16, perCore);
  PackCoreShare(records, offset + 36, elements - perCore * (needed - 1));
  records.U32(offset + 56, cores);
  records.U32(offset + 60, padded - bytes);
  return needed;
}

Packed Pointers(const std::vector<uint64_t>& addresses) {
  Packed block(8 * addresses.size());
  block.U64s(0, addresses.data(), addresses.size());
  return block;
}

}  // namespace

cpu_model::Launch ElementwiseLaunch(const ElementwiseCall& call, uint32_t cores) {
  constexpr uint32_t kTilingKey = 210000000;
  constexpr uint64_t kLargestUbFactor = 43680;
  const uint64_t count = call.result.Bytes() / call.elementBytes;
  const uint64_t blockFactor = BlockFactor(call, count, cores);

  const size_t first = call.hasKeyWord ? 4 : 0;
  Packed tiling(first + 12);
  if (call.hasKeyWord) tiling.U32(0, kTilingKey);
  tiling.U32(first, count);
  tiling.U32(first + 4, blockFactor);
  tiling.U32(first + 8, std::min(blockFactor, kLargestUbFactor));

  KernelLaunch kernel(*call.entry, 0,
                      {{call.result, Access::kWrite, "result", 0},
                       {call.x, Access::kRead, "first operand", 0},
                       {call.y, Access::kRead, "second operand", 0}});
  const uint64_t tilingAddress = kernel.Upload(tiling, "tiling data");
  return kernel.Finish(Pointers({call.x.begin, call.y.begin, call.result.begin, tilingAddress}),
                       DivideUp(count, blockFactor));
}

cpu_model::Launch MemSetLaunch(const cpu_model::Entry& entry, const std::vector<Range>& regions,
                               uint32_t cores) {
  constexpr size_t kRecordBytes = 64;
  KernelLaunch kernel(entry, 0, {});
  Packed addresses(8 * regions.size());
  Packed records(kRecordBytes * regions.size());
  uint32_t blocksOfLast = 0;
  for (size_t i = 0; i < regions.size(); ++i) {
    kernel.Allow({regions[i], Access::kWrite, "region", 0});
    addresses.U64(8 * i, regions[i].begin);
    blocksOfLast = PackRecord(records, kRecordBytes * i, regions[i].Bytes(), regions.size(), cores);
  }
  return kernel.Finish(
      Pointers({kernel.Upload(addresses, "address array"), kernel.Upload(records, "records")}),
      blocksOfLast);
}

}  // namespace launch
