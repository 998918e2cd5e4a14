#include "launch/server_host.h"

#include "launch/network_card.h"
#include "launch/stages.h"

namespace launch {

using cpu_model::Access;
using cpu_model::Grant;

std::vector<cpu_model::Launch> ServerHost::Launches(const Request& request) {
  const auto tag =
      nextTags_.try_emplace({request.rank, request.IsGraphMode()}, request.config.firstTag).first;
  ServerStream stream(request, tag->second);
  const Choice choice = ChooseOnServer(request);
  if (choice.route == Route::kStages || choice.route == Route::kSmallStages) {
    AddStages(stream, request, choice, memory_);
  } else if (choice.route == Route::kNetworkCard) {
    AddNetworkCardCall(stream, request, choice, memory_);
  } else if (request.op == Operator::kClearFlags) {
    stream.AddClear(*request.call.entry, WithAllPeers(request, choice));
  } else {
    stream.AddKernel(WithAllPeers(request, choice));
  }
  return std::move(stream.launches);
}

Range ServerHost::FlagArea(uint32_t rank, bool isGraphMode) {
  return memory_.Of(rank, isGraphMode ? Area::kGraphFlags : Area::kFlags, kFlagAreaBytes);
}

ServerLaunch ServerHost::WithAllPeers(const Request& request, const Choice& choice) {
  ServerLaunch launch(request, choice);
  for (uint32_t peer = 0; peer < request.Ranks(); ++peer) {
    const Grant window = WindowOf(peer, request, choice);
    launch.AddPeer(window,
                   {FlagArea(peer, request.IsGraphMode()), Access::kWrite, "flag area", peer});
    if (peer == request.rank) launch.windowBytes = window.range.Bytes();
  }
  if (choice.route == Route::kPeerTable) launch.UsePeerTable();
  return launch;
}

Grant ServerHost::WindowOf(uint32_t peer, const Request& request, const Choice& choice) {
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
      if (input.Bytes() == 0) {
        return {memory_.Of(peer, Area::kPlaceholder, 1), Access::kRead, "placeholder window", peer};
      }
      // The host expects an all-reduce to use up its own input, as the vendor's kernel does.
      const bool isWritable = request.op == Operator::kAllReduce && peer == request.rank;
      return {input, isWritable ? Access::kWrite : Access::kRead, "input window", peer};
  }
}

}  // namespace launch
