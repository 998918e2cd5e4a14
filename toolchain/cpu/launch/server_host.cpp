#include "launch/server_host.h"

#include "launch/server_arguments.h"

namespace launch {

using cpu_model::Access;
using cpu_model::Grant;
using cpu_model::Launch;

std::vector<Launch> ServerHost::Launches(const Request& request) {
  std::vector<Launch> launches;
  if (request.op == Operator::kBarrier) return {Sync(request, 1)};
  if (request.op == Operator::kClearFlags) {
    AppendClear(request, launches);
    return launches;
  }

  uint32_t& tag =
      nextTags_.try_emplace({request.rank, request.IsGraphMode()}, request.config.firstTag)
          .first->second;
  const ServerChoice choice = ChooseOnServer(request);
  launches.push_back(Collective(request, choice, tag));
  const bool clearsItself = choice.hasPeerTable || request.IsSuperkernel();
  if (tag == kLastTag && !clearsItself && request.config.clearFlags) {
    Call clear = request.call;
    clear.entry = request.config.clearFlags;
    AppendClear({request.config, clear, request.rank, Operator::kClearFlags, Layout::kServer},
                launches);
  }
  tag = tag % kLastTag + 1;
  return launches;
}

Range ServerHost::FlagArea(uint32_t rank, bool isGraphMode) {
  return memory_.Of(rank, isGraphMode ? Area::kGraphFlags : Area::kFlags, 4 * kMiB);
}

Launch ServerHost::Collective(const Request& request, const ServerChoice& choice, uint32_t tag) {
  KernelLaunch kernel(*request.call.entry, request.rank, request.OwnGrants());
  ServerLaunch launch{choice, tag, {}, {}};
  Packed peerTable(choice.hasPeerTable ? 32 * kKiB : 16 * request.Ranks());
  for (uint32_t peer = 0; peer < request.Ranks(); ++peer) {
    const Grant window = WindowOf(peer, request, choice);
    const Grant flagArea = FlagAreaOf(peer, request);
    if (choice.window != Window::kInput) launch.choice.windowBytes = window.range.Bytes();
    kernel.Allow(window);
    kernel.Allow(flagArea);
    peerTable.U64(16 * peer, window.range.begin);
    peerTable.U64(16 * peer + 8, flagArea.range.begin);
    if (choice.hasPeerTable && peer != request.rank) continue;
    launch.windows.push_back(window.range.begin);
    launch.flagAreas.push_back(flagArea.range.begin);
  }
  if (choice.hasPeerTable) launch.flagAreas.push_back(kernel.Upload(peerTable, "peer table"));

  const Packed arguments = PackServerArguments(request, launch);
  if (!request.IsSuperkernel()) return kernel.Finish(arguments, choice.blocks);
  return kernel.FinishFused(arguments, request.Own().input.begin, request.Own().output.begin,
                            request.FusedCores(choice.blocks));
}

// Both pointer arrays hold the flag areas.
Launch ServerHost::Sync(const Request& request, uint32_t tag) {
  KernelLaunch kernel(*request.call.entry, request.rank, {});
  ServerLaunch launch{{Window::kSmall, 0, request.Ranks(), false}, tag, {}, {}};
  for (uint32_t peer = 0; peer < request.Ranks(); ++peer) {
    const Grant flagArea = FlagAreaOf(peer, request);
    kernel.Allow(flagArea);
    launch.flagAreas.push_back(flagArea.range.begin);
  }
  launch.windows = launch.flagAreas;
  return kernel.Finish(PackServerArguments(request, launch), request.Ranks());
}

void ServerHost::AppendClear(const Request& request, std::vector<Launch>& launches) {
  for (const uint32_t step : {1, 2, 3}) launches.push_back(Sync(request, step));
}

Grant ServerHost::WindowOf(uint32_t peer, const Request& request, const ServerChoice& choice) {
  const auto writable = [&](Area area, const char* name) {
    return Grant{memory_.Of(peer, area, choice.windowBytes), Access::kWrite, name, peer};
  };
  switch (choice.window) {
    case Window::kSmall:
      return writable(request.IsGraphMode() ? Area::kGraphSmall : Area::kSmall, "small window");
    case Window::kLarge:
      return writable(Area::kLarge, "large window");
    case Window::kScratch:
      return writable(Area::kScratch, "scratch window");
    default:
      const Range input = request.call.ranks[peer].input;
      if (input.Bytes() > 0) return {input, Access::kRead, "input window", peer};
      return {memory_.Of(peer, Area::kPlaceholder, 1), Access::kRead, "placeholder window", peer};
  }
}

Grant ServerHost::FlagAreaOf(uint32_t peer, const Request& request) {
  return {FlagArea(peer, request.IsGraphMode()), Access::kWrite, "flag area", peer};
}

}  // namespace launch
