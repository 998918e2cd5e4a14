#include "launch/server_launch.h"

#include <numeric>

#include "launch/shared_fields.h"

namespace launch {
namespace {

Packed WithPointerArrays(size_t bytes, const ServerLaunch& launch) {
  if (launch.windows.size() > kServerRanks) {
    throw std::invalid_argument("one server has at most 16 ranks");
  }
  Packed block(bytes);
  block.U64s(0, launch.windows.data(), launch.windows.size());
  block.U64s(128, launch.flagAreas.data(), launch.flagAreas.size());
  return block;
}

// What the host passes as `len`. For all-to-all-VC that is the most that any rank sends in all.
uint64_t CountOf(const Request& request) {
  if (request.op == Operator::kAllToAllV) return 0;
  if (request.op != Operator::kAllToAllVc) return request.call.count;
  uint64_t most = 0;
  for (uint32_t from = 0; from < request.Ranks(); ++from) {
    const uint64_t* counts = request.call.ranks[from].sendCounts;
    most = std::max(most, std::accumulate(counts, counts + request.Ranks(), uint64_t{0}));
  }
  return most;
}

// From `input` to `isOpBase`.
void PackCall(Packed& block, size_t offset, const ServerLaunch& launch, uint32_t tag) {
  const Call& call = launch.request.call;
  block.U64(offset, launch.input);
  block.U64(offset + 8, launch.output);
  block.U32(offset + 16, launch.rank);
  block.U32(offset + 20, launch.ranks);
  block.U64(offset + 24, CountOf(launch.request));
  block.U32(offset + 32, call.dataType);
  block.U32(offset + 36, call.reduceOp);
  block.U32(offset + 40, call.root);
  block.U32(offset + 44, tag);
  block.U32(offset + 48, launch.choice.blocks);
  block.U8(offset + 52, !call.isGraphMode);
}

Packed Server(size_t bytes, const ServerLaunch& launch, uint32_t tag) {
  const Request& request = launch.request;
  const bool claims910B = request.op == Operator::kBroadcast || request.op == Operator::kClearFlags;
  Packed block = WithPointerArrays(bytes, launch);
  PackCall(block, 256, launch, tag);
  block.U64(312, launch.windowBytes);
  block.U32(320, launch.rdmaStep);
  block.U8(324, launch.choice.route == Route::kSmallStages);
  block.U32(328, launch.servers);
  block.U32(332, claims910B ? kDeviceType910B : request.config.deviceType);
  PackSizedCounters(block, 336, request);
  block.U32(368, request.IsDeterministicReduction());
  block.U64(376, launch.rmaInfo);
  return block;
}

Packed ServerV16(const ServerLaunch& launch, uint32_t tag) {
  const Request& request = launch.request;
  Packed block = Server(2952, launch, tag);
  if (request.op == Operator::kAllToAllVc) {
    for (uint32_t from = 0; from < request.Ranks(); ++from) {
      block.U64s(384 + 8 * from * request.Ranks(), request.call.ranks[from].sendCounts,
                 request.Ranks());
    }
  } else {
    PackCountLists(block, 2432, kServerRanks, request);
  }
  block.U64(2944, CountOf(request));
  return block;
}

Packed ServerV768(const ServerLaunch& launch, uint32_t tag) {
  Packed block = Server(24960, launch, tag);
  PackCountLists(block, 384, 768, launch.request);
  return block;
}

Packed Crossnode(const ServerLaunch& launch, uint32_t tag) {
  const Request& request = launch.request;
  Packed block(136);
  block.U64(0, launch.windows[0]);
  block.U64s(16, launch.flagAreas.data(), 2);
  block.U64(32, launch.windowBytes);
  PackCounters(block, 40, request);
  block.U64(64, request.Own().counters != nullptr);
  PackCall(block, 72, launch, tag);
  const bool hasStep = request.op != Operator::kAllReduce && request.op != Operator::kBroadcast;
  block.U32(128, hasStep ? std::min(launch.ranks, launch.choice.blocks) : -1);
  block.U32(132, request.IsDeterministicReduction());
  return block;
}

Packed Superkernel(const ServerLaunch& launch, uint32_t tag) {
  const Request& request = launch.request;
  Packed block = WithPointerArrays(336, launch);
  PackSuperkernelCall(block, 256, request, launch.choice.blocks);
  block.U32(312, tag);
  const bool leavesTypeUnset =
      launch.choice.route == Route::kPeerTable && request.op == Operator::kAllReduce;
  if (!leavesTypeUnset) block.U32(328, request.config.deviceType);
  return block;
}

}  // namespace

ServerLaunch::ServerLaunch(const Request& request, const Choice& choice)
    : request(request),
      choice(choice),
      kernel(*request.call.entry, request.rank, request.OwnGrants()),
      rank(request.rank),
      ranks(request.Ranks()),
      input(request.Own().input.begin),
      output(request.Own().output.begin),
      windowBytes(choice.windowBytes) {
  kernel.Append(request.call.appended, request.call.appendedOffset);
}

void ServerLaunch::AddPeer(const cpu_model::Grant& window, const cpu_model::Grant& flagArea) {
  kernel.Allow(window);
  kernel.Allow(flagArea);
  windows.push_back(window.range.begin);
  flagAreas.push_back(flagArea.range.begin);
}

void ServerLaunch::UsePeerTable() {
  Packed table(32 * kKiB);
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    table.U64(16 * peer, windows[peer]);
    table.U64(16 * peer + 8, flagAreas[peer]);
  }
  windows = {windows[rank]};
  flagAreas = {flagAreas[rank], kernel.Upload(table, "peer table")};
  servers = std::max(request.call.servers, 2u);
}

cpu_model::Launch ServerLaunch::Finish(uint32_t tag) const {
  KernelLaunch finished = kernel;
  switch (request.layout) {
    case Layout::kServer:
      return finished.Finish(Server(384, *this, tag), choice.blocks);
    case Layout::kServerV16:
      return finished.Finish(ServerV16(*this, tag), choice.blocks);
    case Layout::kServerV768:
      return finished.Finish(ServerV768(*this, tag), choice.blocks);
    case Layout::kCrossnode:
      return finished.Finish(Crossnode(*this, tag), choice.blocks);
    default:
      return finished.FinishFused(Superkernel(*this, tag), input, output,
                                  request.FusedCores(choice.blocks));
  }
}

}  // namespace launch
