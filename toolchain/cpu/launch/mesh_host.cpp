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

constexpr size_t kLists = 168;  // Where the arguments that all operators have end.
constexpr size_t kMessages = 16;

// hcomm leaves garbage in a stride that the operator does not use, and hccl mostly zero.
void PackStrides(Packed& block, const Request& request) {
  const Operator op = request.op;
  const uint64_t zeros[] = {0, 0};
  if (request.IsHccl()) block.U64s(88, zeros, std::size(zeros));
  if (op == Operator::kScatter || op == Operator::kReduceScatter || op == Operator::kAllToAll) {
    block.U64(88, request.Bytes());
  }
  if (op == Operator::kAllGather || op == Operator::kAllToAll ||
      (op == Operator::kReduce && request.IsHccl())) {
    block.U64(96, request.Bytes());
  }
  const uint64_t noRepeat[] = {1, 0, 0};
  block.U64s(104, noRepeat, std::size(noRepeat));
}

// The sends from this rank downwards, then the receives from this rank upwards. A kernel that takes
// them in turn thus always finds its peer at the matching item.
std::vector<Message> InHostOrder(const Request& request) {
  const uint32_t rank = request.rank, ranks = request.Ranks();
  const auto turn = [&](const Message& message) {
    return message.isReceive ? ranks + (message.peer + ranks - rank) % ranks
                             : (rank + ranks - message.peer) % ranks;
  };
  const RankArguments& own = request.Own();
  std::vector<Message> messages(own.messages, own.messages + own.messageCount);
  std::stable_sort(messages.begin(), messages.end(),
                   [&](const Message& a, const Message& b) { return turn(a) < turn(b); });
  return messages;
}

void PackMessages(Packed& block, const std::vector<Message>& messages) {
  if (messages.size() > kMessages) throw std::invalid_argument("a batch has at most 16 items");
  block.U64(2216, messages.size());
  for (size_t i = 0; i < messages.size(); ++i) {
    const Message& message = messages[i];
    const size_t item = 2224 + 32 * i;
    block.U32(item, message.isReceive);
    block.U64(item + 8, message.buffer.begin);
    block.U64(item + 16, message.buffer.Bytes() / message.elementBytes);
    block.U32(item + 24, message.elementBytes);
    block.U32(item + 28, message.peer);
  }
}

// An argument block with the fields in which the layouts differ.
Packed BlockOfLayout(const Request& request, uint32_t blocks) {
  if (!request.IsHccl()) {
    Packed block(2736);
    block.U8(128, !request.call.isGraphMode);
    PackCountLists(block, kLists, 64, request);
    PackMessages(block, InHostOrder(request));
    return block;
  }
  const bool hasLists = request.layout == Layout::kMeshV2V256;
  Packed block(hasLists ? 8360 : kLists);
  block.U32(128, blocks);
  block.U8(132, !request.call.isGraphMode);
  if (hasLists) PackCountLists(block, kLists, 256, request);
  return block;
}

// hcomm copies what follows the flags over them. Peers may be signalling there meanwhile, in the
// vendor's kernels as in ours, so it is no race of the kernel's if the copy picks up a signal.
Launch Wipe(uint32_t rank, Range control) {
  const Range flags = Range::At(control.Data() + kFlags, kFlagBytes);
  Launch wipe;
  wipe.grants = {{flags, Access::kWrite, "flag area", rank}};
  wipe.body = [flags] {
    const std::vector<uint8_t> source(flags.Data() + kFlagBytes, flags.Data() + 2 * kFlagBytes);
    cpu_model::TransferForHost("the host's wipe", flags, Range::At(source.data(), kFlagBytes));
  };
  return wipe;
}

}  // namespace

std::vector<Launch> MeshHost::Launches(const Request& request) {
  if (request.Ranks() > MostRanksOnMesh(request)) {
    throw std::invalid_argument("this layout has at most " +
                                std::to_string(MostRanksOnMesh(request)) + " ranks");
  }
  if (request.IsSuperkernel()) return {Superkernel(request)};

  // hccl passes only the slice's number, and leaves the counting of calls to the kernels.
  std::vector<Launch> launches;
  uint32_t tag = 0;
  if (!request.IsHccl()) {
    const bool isGraphMode = request.IsGraphMode();
    uint32_t& call = NextCall(request, isGraphMode);
    if (request.call.startsGraph) call = 1;
    if (call == 1 && isGraphMode) {
      launches.push_back(Wipe(request.rank, ControlBuffer(request.rank, request)));
    }
    tag = call << 16;
    call = isGraphMode ? call + 1 : call % kLastTag + 1;
  }
  for (const MeshSlice& slice : SliceOnMesh(request)) {
    launches.push_back(Slice(request, slice, ++tag));
  }
  return launches;
}

uint32_t& MeshHost::NextCall(const Request& request, bool isGraphMode) {
  const uint32_t first = isGraphMode ? 1 : request.config.firstTag;
  return nextCalls_.try_emplace({request.rank, isGraphMode}, first).first->second;
}

Range MeshHost::ControlBuffer(uint32_t rank, const Request& request) {
  const bool isGraphMode = request.IsGraphMode();
  const uint64_t mebibytes = request.IsHccl() ? 65 : isGraphMode ? 4 : 2;
  return memory_.Of(rank, isGraphMode ? Area::kGraphFlags : Area::kFlags, mebibytes * kMiB);
}

// Fills the address tables, and grants what they point to.
KernelLaunch MeshHost::Prepare(const Request& request, uint64_t windowBytes) {
  KernelLaunch kernel(*request.call.entry, request.rank, request.OwnGrants());
  kernel.Append(request.call.appended, request.call.appendedOffset);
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

// hcomm does not advance its counter for one, so consecutive superkernels share a tag.
Launch MeshHost::Superkernel(const Request& request) {
  const uint64_t windowBytes = MeshWindowBytes(request.config);
  const uint32_t blocks = ChooseOnMesh(request).blocks;
  const uint64_t input = request.Own().input.begin, output = request.Own().output.begin;
  const uint64_t tag = request.IsHccl() ? 0 : NextCall(request, /*isGraphMode=*/false);
  const uint64_t clears = request.call.startsGraph || tag == 1;

  Packed block(144);
  block.U64(0, ControlBuffer(request.rank, request).begin);
  PackSuperkernelCall(block, 8, request, blocks);
  const uint64_t rest[] = {tag, clears, 0, 0, 1, 0, 0, input, output, windowBytes};
  block.U64s(64, rest, std::size(rest));
  // hccl's own superkernels work on every core that calls them, so no spare one may do that.
  const uint32_t cores = request.IsHccl() ? blocks : request.FusedCores(blocks);
  return Prepare(request, windowBytes).FinishFused(block, input, output, cores);
}

Launch MeshHost::Slice(const Request& request, const MeshSlice& slice, uint32_t tag) {
  const Call& call = request.call;
  const uint64_t skipped = slice.first * call.elementBytes;
  Packed block = BlockOfLayout(request, slice.blocks);
  block.U64(0, ControlBuffer(request.rank, request).begin);
  block.U64(8, request.Own().input.begin + skipped);
  if (request.op != Operator::kBroadcast || request.IsHccl()) {
    block.U64(16, request.Own().output.begin + skipped);
  }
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
  PackSizedCounters(block, 136, request);
  return Prepare(request, slice.windowBytes).Finish(block, slice.blocks);
}

}  // namespace launch
