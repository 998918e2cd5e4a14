#include "launch/server_rules.h"

#include <algorithm>

namespace launch {
namespace {

constexpr uint32_t kMostBlocks = 48;
constexpr uint32_t kMeshRanksOf910B = 8;  // A box of 16 cards counts as two servers.
constexpr uint32_t kPeersPerBlock = 20;   // At most, across 910_93 servers.

bool IsAllToAll(Operator op) {
  return op == Operator::kAllToAll || op == Operator::kAllToAllV || op == Operator::kAllToAllVc;
}

uint32_t FourPerRank(uint32_t ranks) { return (4 * ranks > kMostBlocks ? 3 : 4) * ranks; }

// The host refuses a lower core limit.
Choice Exactly(Window window, uint32_t blocks) {
  Choice choice;
  choice.window = window;
  choice.blocks = choice.leastCores = blocks;
  return choice;
}

// A core limit cuts the count to a lower multiple of the ranks.
Choice AtMost(Window window, uint32_t blocks, const Request& request) {
  const uint32_t ranks = request.Ranks(), limit = request.call.coreLimit;
  Choice choice = Exactly(window, ranks);
  choice.blocks = std::max(ranks, std::min(blocks, limit / ranks * ranks));
  return choice;
}

Choice InOpMode(const Request& request) {
  const uint32_t ranks = request.Ranks();
  const uint64_t bytes = request.Bytes();
  const auto smallIf = [&](bool isSmall, uint32_t largeBlocks) {
    return isSmall ? Exactly(Window::kSmall, ranks) : Exactly(Window::kLarge, largeBlocks);
  };
  switch (request.op) {
    case Operator::kAllReduce:
      return smallIf(bytes < 16 * kMiB, 2 * ranks);
    case Operator::kReduceScatter:
    case Operator::kReduceScatterV:
      return smallIf(bytes <= (request.IsA3() ? 1 : 2) * kMiB, 2 * ranks);
    case Operator::kAllGather:
    case Operator::kAllGatherV:
      return smallIf(bytes <= 700 * kKiB, ranks + 1);
    case Operator::kAllToAllV:
      if (request.IsA3()) return AtMost(Window::kLarge, FourPerRank(ranks), request);
      return Exactly(Window::kLarge, 2 * ranks);
    case Operator::kAllToAllVc:
      return Exactly(Window::kLarge, 2 * ranks);
    default:
      return Exactly(Window::kLarge, ranks);
  }
}

Choice InGraphMode(const Request& request) {
  const uint32_t ranks = request.Ranks();
  if (request.op == Operator::kBroadcast) return Exactly(Window::kSmall, ranks);
  if (!request.IsA3()) return Exactly(Window::kInput, ranks);

  const auto smallUpTo = [&](uint64_t limit, uint32_t blocks) {
    return AtMost(request.Bytes() <= limit ? Window::kSmall : Window::kInput, blocks, request);
  };
  switch (request.op) {
    case Operator::kAllReduce:
      return smallUpTo(190 * kKiB, ranks);
    case Operator::kReduceScatter:
      return smallUpTo(190 * kKiB * std::clamp(request.call.coreLimit / ranks, 1u, 4u),
                       FourPerRank(ranks));
    case Operator::kAllGather:
    case Operator::kAllToAll:
      return smallUpTo(760 * kKiB, FourPerRank(ranks));
    case Operator::kAllToAllVc:
      return AtMost(Window::kInput, FourPerRank(ranks), request);
    default:
      return Exactly(Window::kInput, ranks);
  }
}

Choice Deterministic(const Request& request) {
  const uint32_t ranks = request.Ranks();
  const bool scatters = request.op != Operator::kAllReduce;
  const uint64_t total = request.Bytes() * (scatters ? ranks : 1);
  Choice choice = scatters && total > 8 * kMiB
                      ? Exactly(Window::kLarge, 3 * ranks)
                      : AtMost(Window::kSmall, (total < kMiB ? 2 : 3) * ranks, request);
  choice.RefuseIf(request.IsA3(), "a deterministic reduction goes to the _cn_ entry on the 910_93");
  choice.RefuseIf(request.layout != Layout::kServer, "this layout has no deterministic form");
  choice.RefuseIf(!scatters && total > 8 * kMiB, "a deterministic all-reduce ends at 8 MiB");
  return choice;
}

Choice WithinServer(const Request& request) {
  const Operator op = request.op;
  const bool isGraphMode = request.IsGraphMode();
  Choice choice = request.IsDeterministicReduction() ? Deterministic(request)
                  : isGraphMode                      ? InGraphMode(request)
                                                     : InOpMode(request);
  choice.RefuseIf(request.call.servers > 1, "the entry serves one server");
  choice.RefuseIf(request.Ranks() > (request.IsA3() ? kServerRanks : kMeshRanksOf910B),
                  "one server has fewer ranks");
  if (op == Operator::kAllGatherV || op == Operator::kReduceScatterV) {
    choice.RefuseIf(isGraphMode, "the operator has no graph mode");
  }
  if (op == Operator::kBroadcast && isGraphMode) {
    choice.RefuseIf(!request.IsA3(), "the 910B broadcasts only in op mode");
    choice.RefuseIf(request.Bytes() > 16 * kMiB, "a broadcast in a graph ends at 16 MiB");
  }
  if (op == Operator::kAllToAll && !request.IsSuperkernel()) {
    choice.RefuseIf(isGraphMode ? !request.IsA3() : request.Bytes() >= 512 * kKiB,
                    "this all-to-all goes to the VC entry");
  }
  return choice;
}

// A core limit can bring a call within one 910_93 server here too.
Choice ThroughPeerTable(const Request& request) {
  const uint32_t ranks = request.Ranks(), limit = request.call.coreLimit;
  const uint32_t fewest = DivideUp(ranks, kPeersPerBlock);
  const uint64_t bytes = request.Bytes();
  const bool combinesInScratch =
      request.op == Operator::kAllReduce || request.IsDeterministicReduction();
  const bool isBroadcast = request.op == Operator::kBroadcast;

  Choice choice;
  choice.route = Route::kPeerTable;
  if (request.IsGraphMode()) {
    choice.window = combinesInScratch || isBroadcast ? Window::kScratch : Window::kInput;
  }
  if (isBroadcast) {
    choice.blocks = std::min({std::max(ranks - 1, 1u), kMostBlocks, limit});
    choice.leastCores = std::max(fewest, 2u);
    choice.RefuseIf(!request.IsGraphMode() && bytes > (ranks <= 8 ? 512 : 1024) * kKiB,
                    "a broadcast of this size gets no kernel across servers");
  } else if (combinesInScratch || IsAllToAll(request.op)) {
    const uint32_t best = std::min(combinesInScratch ? ranks : ranks + ranks % 2, kMostBlocks);
    choice.blocks = limit < best ? std::max(limit / 2 * 2, 1u) : best;
    choice.leastCores = fewest + fewest % 2;
  } else {
    const uint32_t perRank = ranks > 24 || bytes < 28 * kKiB    ? 1
                             : ranks > 16 || bytes < 112 * kKiB ? 2
                                                                : FourPerRank(ranks) / ranks;
    choice.blocks = limit < ranks ? limit : std::min(perRank, limit / ranks) * ranks;
    choice.leastCores = fewest;
  }
  choice.RefuseIf(ranks > 768, "a peer table has at most 768 ranks");
  return choice;
}

Choice InStages(const Request& request) {
  const uint32_t servers = request.call.servers, devices = request.Ranks() / servers;
  const uint64_t bytes = request.Bytes(), total = request.Ranks() * bytes;
  const bool canHalve = (servers & (servers - 1)) == 0;
  const char* const tooLarge = "a call of this size gets no kernel across 910B servers";

  Choice choice = Exactly(Window::kSmall, devices);
  choice.route = Route::kStages;
  if (request.op == Operator::kAllReduce) {
    if (canHalve && bytes / devices <= 190 * kKiB) choice.route = Route::kSmallStages;
    choice.RefuseIf(bytes > 16 * kMiB, tooLarge);
  } else if (request.op == Operator::kAllToAll) {
    choice.leastBufferBytes = total;
    choice.RefuseIf(bytes > 190 * kKiB, tooLarge);
  } else {
    choice.RefuseIf(bytes > (canHalve ? 256 : 128) * kKiB || total > 16 * kMiB, tooLarge);
  }
  if (!request.IsGraphMode() && request.op != Operator::kAllToAll) {
    choice.leastBufferBytes = 16 * kMiB;
  }
  choice.RefuseIf(request.IsDeterministicReduction(),
                  "a deterministic reduction gets no kernel across 910B servers");
  return choice;
}

Choice ThroughNetworkCard(const Request& request) {
  Choice choice = Exactly(Window::kLarge, std::max(request.call.servers, 1u));
  choice.route = Route::kNetworkCard;
  choice.leastBufferBytes = 8 * kMiB;
  choice.RefuseIf(request.IsA3() || request.call.servers < 2 || request.layout != Layout::kServer ||
                      (request.op != Operator::kAllToAll && request.op != Operator::kBarrier),
                  "only the all-to-all across 910B servers drives the network card");
  choice.RefuseIf(request.Ranks() * request.Bytes() > 4 * kMiB,
                  "an all-to-all through the network card ends at 4 MiB for all shares");
  return choice;
}

Choice Across910BServers(const Request& request, bool drivesCard) {
  const uint32_t servers = std::max(request.call.servers, 1u);
  const bool reduces = request.op == Operator::kAllReduce || request.op == Operator::kReduceScatter;
  if (request.Ranks() % servers != 0) {
    Choice choice;
    choice.refusal = "all 910B servers must have equally many ranks";
    return choice;
  }
  Choice choice = drivesCard ? ThroughNetworkCard(request) : InStages(request);
  choice.RefuseIf(request.Ranks() / servers > kMeshRanksOf910B, "one server has fewer ranks");
  choice.RefuseIf(request.IsGraphMode() && !reduces, "only reductions cross servers in a graph");
  choice.RefuseIf(servers > 8 && !reduces && request.op != Operator::kAllGather,
                  "an all-to-all crosses at most 8 servers");
  return choice;
}

Choice ChooseRoute(const Request& request) {
  const Operator op = request.op;
  if (request.call.drivesNetworkCard || op == Operator::kBarrier) {
    return Across910BServers(request, /*drivesCard=*/true);
  }
  if (request.layout == Layout::kCrossnode || request.layout == Layout::kServerV768 ||
      request.layout == Layout::kSuperkernelCrossnode) {
    return ThroughPeerTable(request);
  }
  if (request.layout == Layout::kServer && request.call.servers > 1) {
    if (request.IsA3() && op == Operator::kAllToAll) return ThroughPeerTable(request);
    if (!request.IsA3() && op != Operator::kBroadcast && op != Operator::kClearFlags) {
      return Across910BServers(request, /*drivesCard=*/false);
    }
  }
  return WithinServer(request);
}

uint64_t LeastBufferBytes(const Request& request) {
  if (request.IsGraphMode()) return 0;
  if (IsAllToAll(request.op)) return 8 * kMiB;
  const bool is910BAllReduce = request.op == Operator::kAllReduce && !request.IsA3();
  return is910BAllReduce || request.op == Operator::kBroadcast ? 16 * kMiB : 0;
}

uint64_t BytesOf(Window window, const Request& request) {
  const uint64_t ranks = request.Ranks(), bytes = request.Bytes();
  switch (window) {
    case Window::kSmall:
      return kSmallWindowBytes;
    case Window::kLarge:
      return request.config.bufferBytes;
    case Window::kScratch:
      if (request.op == Operator::kBroadcast) return bytes;
      if (request.op == Operator::kReduceScatter) return 2 * ranks * bytes;
      return 2 * bytes + (ranks + 1) * (ranks + 1) * request.call.elementBytes;
    default:
      return 0;
  }
}

}  // namespace

Choice ChooseOnServer(const Request& request) {
  Choice choice = ChooseRoute(request);
  choice.windowBytes = BytesOf(choice.window, request);
  choice.blocks = std::min(choice.blocks, request.mostBlocks);
  choice.leastBufferBytes = std::max(choice.leastBufferBytes, LeastBufferBytes(request));
  return choice;
}

}  // namespace launch
