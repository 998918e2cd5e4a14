#include "launch/mesh_rules.h"

#include <algorithm>

namespace launch {
namespace {

constexpr uint64_t kLargestSliceBytes = 256 * kMiB;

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
      return request.Ranks() - 1;
    default:
      return 1;
  }
}

}  // namespace

std::vector<MeshSlice> SliceOnMesh(const Request& request) {
  const uint64_t copies = CopiesInWindow(request);
  const uint64_t room =
      std::min(kLargestSliceBytes, MeshWindowBytes(request.config) / std::max<uint64_t>(copies, 1));
  if (request.op == Operator::kBatchSendRecv) return {{0, room, room}};

  const uint64_t elementBytes = request.call.elementBytes;
  const uint64_t capacity = room / elementBytes;
  if (request.op == Operator::kAllToAllV) return {{0, capacity, copies * capacity * elementBytes}};

  std::vector<MeshSlice> slices;
  for (uint64_t first = 0; first < request.call.count; first += capacity) {
    const uint64_t count = std::min(capacity, request.call.count - first);
    slices.push_back({first, count, copies * count * elementBytes});
  }
  return slices;
}

uint32_t BlocksOnMesh(const Request& request) {
  const uint32_t limit = request.call.coreLimit;
  const uint32_t ranks = request.Ranks();
  const auto multipleOf = [&](uint32_t group) {
    return limit < group ? limit : limit / group * group;
  };
  if (request.IsSuperkernel()) return limit;
  switch (request.op) {
    case Operator::kAllReduceOneShot:
      return std::min(ranks + 1, limit);
    case Operator::kAllReduceTwoShot:
      return multipleOf(ranks + 1);
    case Operator::kReduceScatter:
      return request.Bytes() < 512 * kKiB ? std::min(limit, 2 * ranks) : limit;
    case Operator::kAllToAll:
      return multipleOf(ranks);
    case Operator::kBatchSendRecv:
      return multipleOf(2);
    case Operator::kScatter:
    case Operator::kBroadcast:
    case Operator::kReduce:
      return 56;
    case Operator::kAllToAllV:
      return 48;
    default:
      return limit;
  }
}

}  // namespace launch
