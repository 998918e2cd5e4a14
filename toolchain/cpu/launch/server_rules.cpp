#include "launch/server_rules.h"

#include <algorithm>

namespace launch {
namespace {

constexpr uint32_t kA3 = 4;
constexpr uint32_t kMostBlocks = 48;

struct Pick {
  Window window;
  uint32_t blocks;
};

bool IsA3(const Request& request) { return request.config.deviceType == kA3; }

bool HasPeerTable(const Request& request) {
  return request.layout == Layout::kCrossnode || request.layout == Layout::kServerV768 ||
         request.layout == Layout::kSuperkernelCrossnode ||
         (request.op == Operator::kAllToAll && request.call.isAcrossServers);
}

uint32_t FourPerRank(uint32_t ranks) { return (4 * ranks > kMostBlocks ? 3 : 4) * ranks; }

// A core limit cuts a count to a lower multiple of the ranks.
uint32_t LimitedOnServer(const Request& request, uint32_t blocks) {
  const uint32_t ranks = request.Ranks();
  return std::max(ranks, std::min(blocks, request.call.coreLimit / ranks * ranks));
}

Pick InOpMode(const Request& request) {
  const uint32_t ranks = request.Ranks();
  const uint64_t bytes = request.Bytes();
  const auto smallIf = [&](bool isSmall, uint32_t largeBlocks) {
    return isSmall ? Pick{Window::kSmall, ranks} : Pick{Window::kLarge, largeBlocks};
  };
  switch (request.op) {
    case Operator::kAllReduce:
      return smallIf(bytes < 16 * kMiB, 2 * ranks);
    case Operator::kReduceScatter:
    case Operator::kReduceScatterV:
      return smallIf(bytes <= (IsA3(request) ? 1 : 2) * kMiB, 2 * ranks);
    case Operator::kAllGather:
    case Operator::kAllGatherV:
      return smallIf(bytes <= 700 * kKiB, ranks + 1);
    case Operator::kAllToAllV:
      return {Window::kLarge, IsA3(request) ? FourPerRank(ranks) : 2 * ranks};
    case Operator::kAllToAllVc:
      return {Window::kLarge, 2 * ranks};
    default:
      return {Window::kLarge, ranks};
  }
}

Pick InGraphMode(const Request& request) {
  const uint32_t ranks = request.Ranks();
  if (request.op == Operator::kBroadcast) return {Window::kSmall, ranks};
  if (!IsA3(request)) return {Window::kInput, ranks};

  const uint64_t bytes = request.Bytes();
  const uint32_t many = LimitedOnServer(request, FourPerRank(ranks));
  const auto smallUpTo = [&](uint64_t limit, uint32_t blocks) {
    return Pick{bytes <= limit ? Window::kSmall : Window::kInput, blocks};
  };
  switch (request.op) {
    case Operator::kAllReduce:
      return smallUpTo(190 * kKiB, ranks);
    case Operator::kReduceScatter:
      return smallUpTo(190 * kKiB * (many / ranks), many);
    case Operator::kAllGather:
    case Operator::kAllToAll:
      return smallUpTo(760 * kKiB, many);
    case Operator::kAllToAllVc:
      return {Window::kInput, many};
    default:
      return {Window::kInput, ranks};
  }
}

Pick WithinServer(const Request& request) {
  const uint32_t ranks = request.Ranks();
  const bool scatters = request.op == Operator::kReduceScatter;
  Pick pick = request.IsGraphMode() ? InGraphMode(request) : InOpMode(request);
  if (request.call.isDeterministic && (scatters || request.op == Operator::kAllReduce)) {
    const uint64_t total = request.Bytes() * (scatters ? ranks : 1);
    pick = {scatters && total > 8 * kMiB ? Window::kLarge : Window::kSmall,
            (total < kMiB ? 2 : 3) * ranks};
  }
  if (pick.blocks > request.call.coreLimit) pick.blocks = LimitedOnServer(request, pick.blocks);
  return pick;
}

Pick AcrossServers(const Request& request) {
  const uint32_t ranks = request.Ranks();
  const uint64_t bytes = request.Bytes();
  const bool combinesInScratch =
      request.op == Operator::kAllReduce ||
      (request.op == Operator::kReduceScatter && request.call.isDeterministic);

  uint32_t blocks = 4 * ranks;
  if (request.op == Operator::kAllToAll || request.op == Operator::kAllToAllV) {
    blocks = ranks + ranks % 2;
  } else if (combinesInScratch || ranks > 24 || bytes < 28 * kKiB) {
    blocks = ranks;
  } else if (ranks > 16 || bytes < 112 * kKiB) {
    blocks = 2 * ranks;
  } else if (ranks > 12) {
    blocks = 3 * ranks;
  }
  const Window inGraph = combinesInScratch ? Window::kScratch : Window::kInput;
  return {request.IsGraphMode() ? inGraph : Window::kLarge,
          std::min({blocks, kMostBlocks, request.call.coreLimit})};
}

uint64_t BytesOf(Window window, const Request& request) {
  const uint64_t ranks = request.Ranks();
  switch (window) {
    case Window::kSmall:
      return 36 * kMiB;
    case Window::kLarge:
      return request.config.bufferBytes;
    case Window::kScratch:
      return request.op == Operator::kAllReduce
                 ? 2 * request.Bytes() + (ranks + 1) * (ranks + 1) * request.call.elementBytes
                 : 2 * ranks * request.Bytes();
    default:
      return request.Own().input.Bytes();
  }
}

}  // namespace

ServerChoice ChooseOnServer(const Request& request) {
  const bool hasPeerTable = HasPeerTable(request);
  const Pick pick = hasPeerTable ? AcrossServers(request) : WithinServer(request);
  return {pick.window, BytesOf(pick.window, request), std::min(pick.blocks, request.mostBlocks),
          hasPeerTable};
}

}  // namespace launch
