#include "launch/mesh_rules.h"

#include <algorithm>

namespace launch {
namespace {

constexpr uint64_t kLargestSliceBytes = 256 * kMiB;
constexpr uint64_t kLeastWindowBytes = 2 * kMiB;  // With the least HCCL_BUFFSIZE.

// How many times a slice must fit into the window.
uint64_t CopiesInWindow(const Request& request) {
  switch (request.op) {
    case Operator::kReduceScatter:
      return 2 * request.Ranks();
    case Operator::kAllToAll:
    case Operator::kAllToAllV:
    case Operator::kAllReduceOneShot:
      return request.Ranks();
    case Operator::kAllReduceTwoShot:
      return 4;
    case Operator::kReduce:
      return request.IsHccl() ? 2 : request.Ranks() - 1;
    default:
      return 1;
  }
}

// The most elements of a share that one launch covers.
uint64_t SliceCapacity(const Request& request) {
  const uint64_t window = MeshWindowBytes(request.config);
  const uint64_t copies = std::max<uint64_t>(CopiesInWindow(request), 1);
  uint64_t bytes = std::min(kLargestSliceBytes, window / copies);
  if (request.IsHccl()) {
    const bool isAllToAll = request.op == Operator::kAllToAll || request.op == Operator::kAllToAllV;
    bytes = isAllToAll ? std::min(kLargestSliceBytes, window) / copies : bytes / 128 * 128;
  }
  return request.op == Operator::kBatchSendRecv ? bytes : bytes / request.call.elementBytes;
}

uint32_t MultipleOf(uint32_t group, uint32_t limit) {
  return limit < group ? limit : limit / group * group;
}

uint32_t BlocksOfBothHosts(const Request& request) {
  const uint32_t limit = request.call.coreLimit, ranks = request.Ranks();
  switch (request.op) {
    case Operator::kAllReduceOneShot:
      return std::min(ranks + 1, limit);
    case Operator::kAllReduceTwoShot:
      return MultipleOf(ranks + 1, limit);
    case Operator::kReduceScatter:
      return request.Bytes() < 512 * kKiB ? std::min(limit, 2 * ranks) : limit;
    case Operator::kAllToAll:
    case Operator::kAllToAllV:
      return MultipleOf(ranks, limit);
    case Operator::kBatchSendRecv:
      return MultipleOf(2, limit);
    default:
      return limit;
  }
}

// These take no notice of the core limit. 0 for the other operators.
uint32_t FixedBlocksOfHcomm(Operator op) {
  if (op == Operator::kAllToAllV) return 48;
  return op == Operator::kScatter || op == Operator::kBroadcast || op == Operator::kReduce ? 56 : 0;
}

uint32_t BlocksOfHcomm(const Request& request) {
  if (request.IsSuperkernel()) return request.call.coreLimit;
  const uint32_t fixed = FixedBlocksOfHcomm(request.op);
  return fixed ? fixed : BlocksOfBothHosts(request);
}

uint32_t BlocksOfHccl(const Request& request, uint64_t sliceBytes) {
  const uint32_t limit = request.call.coreLimit, ranks = request.Ranks();
  const bool isSmall = sliceBytes <= 512 * kKiB;
  if (request.op == Operator::kBroadcast && isSmall && ranks <= 16) return std::min(ranks, limit);
  if (request.op == Operator::kAllToAll) {
    if (limit < ranks) return DivideUp(ranks, DivideUp(ranks, limit));
    if (isSmall) return ranks;
    if (ranks == 8 && sliceBytes >= 2 * kMiB) return MultipleOf(ranks, std::min(limit, 4 * ranks));
  }
  return BlocksOfBothHosts(request);
}

MeshSlice SliceAt(const Request& request, uint64_t first) {
  const uint64_t capacity = SliceCapacity(request);
  const bool isBatch = request.op == Operator::kBatchSendRecv;
  // These two get the capacity, and loop by themselves.
  const bool loops = isBatch || request.op == Operator::kAllToAllV;
  const uint64_t count = loops ? capacity : std::min(capacity, request.call.count - first);
  const uint64_t bytes = isBatch ? count : count * request.call.elementBytes;
  const uint64_t least = std::min(kLeastWindowBytes, MeshWindowBytes(request.config));
  return {first, count, std::max(least, CopiesInWindow(request) * bytes),
          request.IsHccl() ? BlocksOfHccl(request, bytes) : BlocksOfHcomm(request)};
}

bool IsOneShotSize(const Request& request) {
  if (!request.IsHccl()) return request.Bytes() <= 64 * kKiB;
  return request.Bytes() < (request.Ranks() <= 8 ? 128 : 512) * kKiB;
}

}  // namespace

uint32_t MostRanksOnMesh(const Request& request) {
  if (!request.IsHccl()) return 64;
  return request.op == Operator::kAllToAllV ? 256 : 512;
}

std::vector<MeshSlice> SliceOnMesh(const Request& request) {
  if (request.op == Operator::kBatchSendRecv || request.op == Operator::kAllToAllV) {
    return {SliceAt(request, 0)};
  }
  std::vector<MeshSlice> slices;
  for (uint64_t first = 0; first < request.call.count; first += slices.back().count) {
    slices.push_back(SliceAt(request, first));
  }
  return slices;
}

// Two-shot has no lower limit: the last slice of a long call can have any size.
Choice ChooseOnMesh(const Request& request) {
  Choice choice;
  choice.windowBytes = MeshWindowBytes(request.config);
  choice.blocks = SliceAt(request, 0).blocks;
  if (request.op == Operator::kBatchSendRecv) choice.leastCores = 2;
  choice.RefuseIf(choice.blocks > request.config.chip.cores, "the chip has too few cores");
  choice.RefuseIf(request.Ranks() > MostRanksOnMesh(request), "the layout has fewer ranks");
  choice.RefuseIf(request.op == Operator::kAllReduceOneShot && !IsOneShotSize(request),
                  "an all-reduce of this size goes to the two-shot entry");
  choice.RefuseIf(request.call.drivesNetworkCard, "only the 910B drives its network card");
  return choice;
}

}  // namespace launch
