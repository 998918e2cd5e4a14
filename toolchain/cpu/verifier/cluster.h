// A simulated machine together with the host that drives its ranks.
#pragma once

#include <vector>

#include "checked/machine.h"
#include "launch/host.h"
#include "verifier/call_stacks.h"
#include "verifier/private_memory.h"

namespace launch {

class Cluster {
 public:
  explicit Cluster(const Config& config)
      : config(config), machine(config.chip, config.ranks, config.seed), lastCalls_(config.ranks) {
    machine.Observe(stacks);
  }

  void EnqueueCall(uint32_t step, uint32_t rank, const Call& call) {
    lastCalls_.at(rank) = host.Launches({config, call, rank});
    for (cpu_model::Launch& launch : lastCalls_[rank]) launch.isFused |= call.isFusable;
    EnqueueReplay(step, rank);
  }

  // The rank's last call again, with the very same arguments and tags, as a graph replays it.
  void EnqueueReplay(uint32_t step, uint32_t rank) {
    for (const cpu_model::Launch& launch : lastCalls_.at(rank)) Enqueue(step, rank, launch);
  }

  void Enqueue(uint32_t step, uint32_t rank, cpu_model::Launch launch) {
    launch.step = step;
    machine.Enqueue(rank, std::move(launch));
  }

  void Watch(uint64_t tick) { stacks.Watch(tick); }

  const Config config;
  CallStacks stacks;
  cpu_model::Machine machine;
  PrivateMemory memory;
  Host host{memory};

 private:
  std::vector<std::vector<cpu_model::Launch>> lastCalls_;
};

}  // namespace launch
