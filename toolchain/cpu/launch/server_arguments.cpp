#include "launch/server_arguments.h"

#include "launch/shared_fields.h"

namespace launch {
namespace {

constexpr size_t kServerRanks = 16;

Packed WithPointerArrays(size_t bytes, const ServerLaunch& launch) {
  if (launch.windows.size() > kServerRanks) {
    throw std::invalid_argument("one server has at most 16 ranks");
  }
  Packed block(bytes);
  block.U64s(0, launch.windows.data(), launch.windows.size());
  block.U64s(128, launch.flagAreas.data(), launch.flagAreas.size());
  return block;
}

// From `input` to `isOpBase`.
void PackCall(Packed& block, size_t offset, const Request& request, const ServerLaunch& launch) {
  const Call& call = request.call;
  block.U64(offset, request.Own().input.begin);
  block.U64(offset + 8, request.Own().output.begin);
  block.U32(offset + 16, request.rank);
  block.U32(offset + 20, request.Ranks());
  block.U64(offset + 24, call.count);
  block.U32(offset + 32, call.dataType);
  block.U32(offset + 36, call.reduceOp);
  block.U32(offset + 40, call.root);
  block.U32(offset + 44, launch.tag);
  block.U32(offset + 48, launch.choice.blocks);
  block.U8(offset + 52, !call.isGraphMode);
}

Packed Server(size_t bytes, const Request& request, const ServerLaunch& launch) {
  constexpr uint32_t kA2 = 2;
  const bool claimsA2 = request.op == Operator::kBroadcast || request.op == Operator::kClearFlags;
  Packed block = WithPointerArrays(bytes, launch);
  PackCall(block, 256, request, launch);
  block.U64(312, launch.choice.windowBytes);
  block.U32(320, request.call.rdmaStep);
  block.U8(324, false);
  block.U32(328, launch.choice.hasPeerTable ? 2 : 1);
  block.U32(332, claimsA2 ? kA2 : request.config.deviceType);
  PackSizedCounters(block, 336, request);
  block.U32(368, request.call.isDeterministic);
  block.U64(376, request.call.rmaInfo);
  return block;
}

Packed ServerV16(const Request& request, const ServerLaunch& launch) {
  Packed block = Server(2952, request, launch);
  if (request.op == Operator::kAllToAllVc) {
    for (uint32_t from = 0; from < request.Ranks(); ++from) {
      block.U64s(384 + 8 * from * request.Ranks(), request.call.ranks[from].sendCounts,
                 request.Ranks());
    }
  } else {
    PackCountLists(block, 2432, kServerRanks, request);
  }
  block.U64(2944, request.call.count);
  return block;
}

Packed ServerV768(const Request& request, const ServerLaunch& launch) {
  Packed block = Server(24960, request, launch);
  PackCountLists(block, 384, 768, request);
  return block;
}

Packed Crossnode(const Request& request, const ServerLaunch& launch) {
  Packed block(136);
  block.U64(0, launch.windows[0]);
  block.U64s(16, launch.flagAreas.data(), 2);
  block.U64(32, launch.choice.windowBytes);
  PackCounters(block, 40, request);
  block.U64(64, request.Own().counters != nullptr);
  PackCall(block, 72, request, launch);
  const int32_t step = std::min(request.Ranks(), launch.choice.blocks);
  block.U32(128, request.op == Operator::kAllReduce ? -1 : step);
  block.U32(132, request.call.isDeterministic);
  return block;
}

Packed Superkernel(const Request& request, const ServerLaunch& launch) {
  Packed block = WithPointerArrays(336, launch);
  PackSuperkernelCall(block, 256, request, launch.choice.blocks);
  block.U32(312, launch.tag);
  const bool leavesTypeUnset = launch.choice.hasPeerTable && request.op == Operator::kAllReduce;
  if (!leavesTypeUnset) block.U32(328, request.config.deviceType);
  return block;
}

}  // namespace

Packed PackServerArguments(const Request& request, const ServerLaunch& launch) {
  switch (request.layout) {
    case Layout::kServer:
      return Server(384, request, launch);
    case Layout::kServerV16:
      return ServerV16(request, launch);
    case Layout::kServerV768:
      return ServerV768(request, launch);
    case Layout::kCrossnode:
      return Crossnode(request, launch);
    default:
      return Superkernel(request, launch);
  }
}

}  // namespace launch
