// A simulated machine together with the host that drives its ranks.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "checked/machine.h"
#include "cost/recorder.h"
#include "fast/machine.h"
#include "launch/host.h"
#include "verifier/call_stacks.h"
#include "verifier/spare_memory.h"
#include "verifier/watchdog.h"

namespace verifier {

class Cluster {
 public:
  Cluster(const launch::Config& config, bool isChecked)
      : config(config), machine(config.chip, config.ranks, config.seed), lastCalls_(config.ranks) {
    if (!isChecked) fast_.emplace(config.chip, config.ranks);
    machine.newMemory = TakeBlockMemory;
  }

  ~Cluster() { LeaveBlockMemory(machine.TakeIdleMemory()); }

  void EnqueueCall(uint32_t rank, const launch::Call& call,
                   const std::vector<cpu_model::Grant>& moreGrants) {
    lastCalls_.at(rank) = host.Launches({config, call, rank});
    for (cpu_model::Launch& launch : lastCalls_[rank]) {
      launch.isFused |= call.isFusable;
      launch.grants.insert(launch.grants.end(), moreGrants.begin(), moreGrants.end());
    }
    EnqueueReplay(rank);
  }

  // The rank's last call again, with the very same arguments and tags, as a graph replays it.
  void EnqueueReplay(uint32_t rank) {
    for (const cpu_model::Launch& launch : lastCalls_.at(rank)) Enqueue(rank, launch);
  }

  void Enqueue(uint32_t rank, cpu_model::Launch launch) {
    launch.step = step;
    fast_ ? fast_->Enqueue(rank, std::move(launch)) : machine.Enqueue(rank, std::move(launch));
  }

  // Gives the findings of this run.
  std::vector<cpu_model::Finding> Run(double timeout) {
    std::vector<cpu_model::Finding> found;
    const size_t earlier = machine.Findings().size();
    const auto run = [&] { fast_ ? void(found = fast_->Run()) : void(machine.Run()); };
    const std::optional<cpu_model::Finding> ending = RunWatched(run, machine, timeout);
    found.insert(found.end(), machine.Findings().begin() + earlier, machine.Findings().end());
    if (ending) found.push_back(*ending);
    // The machine names no deadlock if blocks may be waiting for an access that it has skipped.
    const auto isFatal = [](const cpu_model::Finding& finding) { return finding.isFatal; };
    if (machine.HasStopped() && !found.empty() &&
        std::none_of(found.begin(), found.end(), isFatal)) {
      found.back().isFatal = true;
    }
    return found;
  }

  void Watch(uint64_t tick) {
    if (stacks.IsIdle()) machine.Observe(stacks);
    stacks.Watch(tick);
  }

  void Record(bool isOn) {
    if (recorder) machine.StopObserving(*recorder);
    recorder.reset();
    if (isOn) machine.Observe(recorder.emplace());
  }

  // A copy that lasts as long as the cluster.
  const char* Keep(const char* text) { return texts_.insert(text).first->c_str(); }

  const launch::Config config;
  uint32_t step = 0;
  CallStacks stacks;
  std::optional<cost::Recorder> recorder;
  cpu_model::Machine machine;
  PrivateMemory memory;
  launch::Host host{memory};

 private:
  std::optional<cpu_model::fast::FastMachine> fast_;  // If present, it runs in place of `machine`.
  std::vector<std::vector<cpu_model::Launch>> lastCalls_;
  std::set<std::string> texts_;
};

}  // namespace verifier
