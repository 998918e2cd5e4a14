#include "launch/host.h"

#pragma GCC visibility push(default)
extern "C" {
#include "launch/query.h"
}
#pragma GCC visibility pop

HcclHostChoice hccl_host_choice(const HcclHostQuery* query) {
  launch::Config config{};
  config.chip.cores = query->cores;
  config.deviceType = query->deviceType;
  config.ranks = query->ranks;
  config.bufferBytes = query->bufferBytes;

  launch::Call call{};
  call.layout = query->layout;
  call.op = query->op;
  call.count = query->count;
  call.elementBytes = query->elementBytes;
  call.coreLimit = query->coreLimit;
  call.servers = query->servers;
  call.isGraphMode = query->isGraphMode;
  call.isDeterministic = query->isDeterministic;
  call.drivesNetworkCard = query->drivesNetworkCard;

  const launch::Choice choice = launch::Choose({config, call, /*rank=*/0});
  return {choice.refusal,
          static_cast<uint32_t>(choice.route),
          static_cast<uint32_t>(choice.window),
          choice.blocks,
          choice.leastCores,
          choice.windowBytes,
          choice.leastBufferBytes};
}
