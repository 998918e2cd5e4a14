#include "hccl/comm/launcher.h"

#include "hccl/base/environment.h"
#include "hccl/base/error.h"
#include "launch/tiling.h"

namespace hccl_cpu {
namespace {

// A rank's blocks share one thread, so more of them gain nothing. A batch needs two.
constexpr uint32_t kCoreLimit = 2;

// Kernels work in rounds when the window is small, and a small one stays in the CPU's cache. But
// each round makes all ranks wait for each other, which costs more the more there are.
uint64_t LargestWindowBytes(uint64_t ranks) { return std::clamp<uint64_t>(ranks, 2, 16) * kMiB; }

launch::Config ConfigFor(const std::vector<Areas>& members) {
  launch::Config config{};
  config.chip = TheChip();
  config.deviceType = TheMachine().soc.deviceType;
  config.ranks = members.size();
  config.bufferBytes = std::min(members[0].buffer.Bytes() / 2, LargestWindowBytes(config.ranks));
  config.firstTag = 1;
  config.clearFlags = nullptr;  // Our barriers ignore the tag, so its wrap needs no wipe.
  return config;
}

bool IsSameCall(const KernelCall& a, const KernelCall& b) {
  return a.kernel.entry == b.kernel.entry && a.type == b.type && a.input == b.input &&
         a.output == b.output && a.count == b.count && a.reduceOp == b.reduceOp &&
         a.root == b.root && a.isDeterministic == b.isDeterministic;
}

}  // namespace

Launcher::Launcher(std::vector<Areas> members, uint32_t rank, uint32_t shownRank)
    : members_(std::move(members)),
      rank_(rank),
      shownRank_(shownRank),
      config_(ConfigFor(members_)) {}

std::vector<cpu_model::Launch> Launcher::Launches(const KernelCall& given) {
  std::vector<launch::RankArguments> ranks(config_.ranks);
  for (uint32_t peer = 0; given.isGraphMode && peer < config_.ranks; ++peer) {
    ranks[peer].input = GraphInput(peer);
  }
  launch::RankArguments& own = ranks[rank_];
  own.input = given.input;
  own.output = given.output;
  if (given.sent) {
    own.sendCounts = given.sent->counts.data();
    own.sendDisplacements = given.sent->displacements.data();
    own.recvCounts = given.received->counts.data();
    own.recvDisplacements = given.received->displacements.data();
  }
  for (uint32_t row = 0; given.countMatrix && row < config_.ranks; ++row) {
    ranks[row].sendCounts = given.countMatrix + row * config_.ranks;
  }
  own.messages = given.message;
  own.messageCount = given.message ? 1 : 0;

  launch::Call call{};
  call.entry = given.kernel.launcher;
  call.layout = given.kernel.entry->layout;
  call.op = given.kernel.entry->op;
  call.ranks = ranks.data();
  call.count = given.count;
  call.dataType = given.kernel.entry->dataType;
  call.elementBytes = given.type->bytes;
  call.reduceOp = given.reduceOp;
  call.root = given.root;
  call.coreLimit = kCoreLimit;
  call.isGraphMode = given.isGraphMode;
  call.isDeterministic = given.isDeterministic;
  call.servers = launch::DivideUp(config_.ranks, kServerRanks);

  launch::Request request{config_, call, rank_};
  request.mostBlocks = 1;  // For the same reason as the core limit.
  std::vector<cpu_model::Launch> launches = host_.Launches(request);
  for (const cpu_model::Launch& launch : launches) Trace(given.kernel, launch, given.isGraphMode);
  return launches;
}

std::vector<cpu_model::Launch> Launcher::CachedLaunches(const KernelCall& call) {
  if (TheMachine().isTracing || !IsSameCall(call, cachedCall_)) {
    cachedLaunches_ = Launches(call);
    cachedCall_ = call;
  }
  return cachedLaunches_;
}

Range Launcher::GraphInput(uint32_t rank) const {
  const Range buffer = members_[rank].buffer;
  return {buffer.begin + buffer.Bytes() / 2, buffer.end};
}

cpu_model::Launch Launcher::Elementwise(Kernel kernel, const Dtype& type, Range x, Range y,
                                        Range result) {
  const bool hasKeyWord = std::string_view(kernel.entry->layout) == "elementwise_4word";
  cpu_model::Launch launch = launch::ElementwiseLaunch(
      {kernel.launcher, x, y, result, type.bytes, /*blockFactor=*/0, hasKeyWord}, /*cores=*/1);
  Trace(kernel, launch, /*isGraphMode=*/false);
  return launch;
}

// All windows can be the same memory, since no kernel returns while a peer still reads one.
Range Launcher::Of(uint32_t rank, launch::Area area, uint64_t bytes) {
  const auto& [flags, buffer] = members_[rank];
  if (area == launch::Area::kFlags) return Range::At(flags.Data(), bytes);
  if (area == launch::Area::kGraphFlags) return {flags.end - bytes, flags.end};
  return Range::At(buffer.Data(),
                   area == launch::Area::kLarge ? bytes : std::min(bytes, config_.bufferBytes));
}

void Launcher::Trace(Kernel kernel, const cpu_model::Launch& launch, bool isGraphMode) const {
  if (!TheMachine().isTracing) return;
  Report(Format("rank %u launches %s of %s%s, blocks: %u", shownRank_, kernel.entry->symbol,
                kernel.entry->object, isGraphMode ? " in graph mode" : "", launch.blocks));
}

}  // namespace hccl_cpu
