#include "launch/mesh_host.h"

#include "launch/shared_fields.h"

namespace launch {
namespace {

using cpu_model::Access;
using cpu_model::Launch;

// The parts of a control buffer.
constexpr uint64_t kControlTable = 16 * kKiB;
constexpr uint64_t kFlags = 40 * kKiB;
constexpr uint64_t kFlagBytes = 1000 * kKiB;

constexpr size_t kMeshRanks = 64;
constexpr size_t kMessages = 16;

void PackStrides(Packed& block, const Request& request) {
  const Operator op = request.op;
  if (op == Operator::kScatter || op == Operator::kReduceScatter || op == Operator::kAllToAll) {
    block.U64(88, request.Bytes());
  }
  if (op == Operator::kAllGather || op == Operator::kAllToAll) block.U64(96, request.Bytes());
  const uint64_t noRepeat[] = {1, 0, 0};
  block.U64s(104, noRepeat, std::size(noRepeat));
}

void PackMessages(Packed& block, const RankArguments& own) {
  if (own.messageCount > kMessages) throw std::invalid_argument("a batch has at most 16 items");
  block.U64(2216, own.messageCount);
  for (size_t i = 0; i < own.messageCount; ++i) {
    const Message& message = own.messages[i];
    const size_t item = 2224 + 32 * i;
    block.U32(item, message.isReceive);
    block.U64(item + 8, message.buffer.begin);
    block.U64(item + 16, message.buffer.Bytes() / message.elementBytes);
    block.U32(item + 24, message.elementBytes);
    block.U32(item + 28, message.peer);
  }
}

}  // namespace

std::vector<Launch> MeshHost::Launches(const Request& request) {
  if (request.Ranks() > kMeshRanks) throw std::invalid_argument("the 950 has at most 64 ranks");
  if (request.IsSuperkernel()) return {Superkernel(request)};

  std::vector<Launch> launches;
  const bool isGraphMode = request.IsGraphMode();
  uint32_t& call = NextCall(request, isGraphMode);
  if (call == 1 && isGraphMode) {
    uint8_t* flags = ControlBuffer(request.rank, request).Data() + kFlags;
    launches.push_back(
        cpu_model::HostCopy(request.rank, flags, Range::At(flags + kFlagBytes, kFlagBytes)));
  }
  uint32_t sliceNumber = 0;
  for (const MeshSlice& slice : SliceOnMesh(request)) {
    launches.push_back(Slice(request, slice, call << 16 | ++sliceNumber));
  }
  call = isGraphMode ? call + 1 : call % kLastTag + 1;
  return launches;
}

uint32_t& MeshHost::NextCall(const Request& request, bool isGraphMode) {
  const uint32_t first = isGraphMode ? 1 : request.config.firstTag;
  return nextCalls_.try_emplace({request.rank, isGraphMode}, first).first->second;
}

Range MeshHost::ControlBuffer(uint32_t rank, const Request& request) {
  return request.IsGraphMode() ? memory_.Of(rank, Area::kGraphFlags, 4 * kMiB)
                               : memory_.Of(rank, Area::kFlags, 2 * kMiB);
}

// Fills the address tables, and grants what they point to.
KernelLaunch MeshHost::Prepare(const Request& request, uint64_t windowBytes) {
  KernelLaunch kernel(*request.call.entry, request.rank, request.OwnGrants());
  const Range own = ControlBuffer(request.rank, request);
  kernel.Allow({Range::At(own.Data(), kFlags), Access::kRead, "address table", request.rank,
                /*isConstant=*/true});
  for (uint32_t peer = 0; peer < request.Ranks(); ++peer) {
    const Range window = memory_.Of(peer, Area::kLarge, MeshWindowBytes(request.config));
    const Range control = ControlBuffer(peer, request);
    reinterpret_cast<uint64_t*>(own.Data())[peer] = window.begin;
    reinterpret_cast<uint64_t*>(own.Data() + kControlTable)[peer] = control.begin;
    kernel.Allow({Range::At(window.Data(), windowBytes), Access::kWrite, "window", peer});
    kernel.Allow({{control.begin + kFlags, control.end}, Access::kWrite, "flag area", peer});
  }
  return kernel;
}

// Building the block does not advance the counter, so consecutive superkernels share a tag.
Launch MeshHost::Superkernel(const Request& request) {
  const uint64_t windowBytes = MeshWindowBytes(request.config);
  const uint32_t blocks = BlocksOnMesh(request);
  const uint64_t input = request.Own().input.begin, output = request.Own().output.begin;
  const uint64_t tag = NextCall(request, /*isGraphMode=*/false);
  const uint64_t clears = tag == 1;

  Packed block(144);
  block.U64(0, ControlBuffer(request.rank, request).begin);
  PackSuperkernelCall(block, 8, request, blocks);
  const uint64_t rest[] = {tag, clears, 0, 0, 1, 0, 0, input, output, windowBytes};
  block.U64s(64, rest, std::size(rest));
  return Prepare(request, windowBytes)
      .FinishFused(block, input, output, request.FusedCores(blocks));
}

Launch MeshHost::Slice(const Request& request, const MeshSlice& slice, uint32_t tag) {
  const Call& call = request.call;
  const uint64_t skipped = slice.first * call.elementBytes;
  Packed block(2736);
  block.U64(0, ControlBuffer(request.rank, request).begin);
  block.U64(8, request.Own().input.begin + skipped);
  if (request.op != Operator::kBroadcast) block.U64(16, request.Own().output.begin + skipped);
  block.U32(24, request.rank);
  block.U32(28, call.root);
  block.U32(32, request.Ranks());
  const uint64_t meshAndCount[] = {request.Ranks(), 0, 0, slice.count};
  block.U64s(40, meshAndCount, std::size(meshAndCount));
  block.U32(72, call.dataType);
  block.U32(76, call.reduceOp);
  block.U32(80, call.root);
  block.U32(84, tag);
  PackStrides(block, request);
  block.U8(128, !call.isGraphMode);
  PackSizedCounters(block, 136, request);
  PackCountLists(block, 168, kMeshRanks, request);
  PackMessages(block, request.Own());
  return Prepare(request, slice.windowBytes).Finish(block, BlocksOnMesh(request));
}

}  // namespace launch
