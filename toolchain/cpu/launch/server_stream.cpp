#include "launch/server_stream.h"

#include <utility>

namespace launch {

uint32_t ServerStream::TakeTag() { return std::exchange(tag_, tag_ % kLastTag + 1); }

void ServerStream::AddKernel(const ServerLaunch& launch) {
  const bool clearsItself = launch.choice.route == Route::kPeerTable || request_.IsSuperkernel();
  const cpu_model::Entry* clear = clearsItself ? nullptr : request_.config.clearFlags;
  if (request_.call.startsGraph && launches.empty()) {
    tag_ = 1;
    if (clear) AddClear(*clear, launch);
  }
  const uint32_t tag = TakeTag();
  Add(launch.Finish(tag));
  if (tag == kLastTag && clear) AddClear(*clear, launch);
}

void ServerStream::AddClear(const cpu_model::Entry& entry, const ServerLaunch& peers) {
  const std::vector<RankArguments> noBuffers(request_.Ranks());
  Call call{};
  call.entry = &entry;
  call.ranks = noBuffers.data();
  const Request request{request_.config, call, request_.rank, Operator::kClearFlags,
                        Layout::kServer};
  Choice choice;
  choice.blocks = peers.ranks;

  ServerLaunch launch(request, choice);
  launch.rank = peers.rank;
  launch.ranks = peers.ranks;
  for (uint32_t peer = 0; peer < peers.ranks; ++peer) {
    const uint64_t begin = peers.flagAreas[peer];
    const cpu_model::Grant flagArea{{begin, begin + kFlagAreaBytes},
                                    cpu_model::Access::kWrite,
                                    "flag area",
                                    request.rank - peers.rank + peer};
    launch.AddPeer(flagArea, flagArea);
  }
  for (const uint32_t step : {1, 2, 3}) Add(launch.Finish(step));
}

}  // namespace launch
