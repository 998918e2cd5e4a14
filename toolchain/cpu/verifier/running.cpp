// The half of the C interface that runs a cluster and tells what came of it.
#include <dlfcn.h>

#include <cstdio>

#include "verifier/handle.h"

namespace {

using cpu_model::Finding;
using cpu_model::Instruction;

HcclSimFrame ToC(const void* code) {
  Dl_info library;
  if (!code || !dladdr(code, &library)) return {};
  const auto offset = static_cast<const char*>(code) - static_cast<const char*>(library.dli_fbase);
  return {library.dli_fname, static_cast<uint64_t>(offset)};
}

HcclSimFrames ToC(HcclSimCluster& cluster, const std::vector<const void*>& stack) {
  std::vector<HcclSimFrame>& items = cluster.frameItems.emplace_back();
  for (const void* call : stack) items.push_back(ToC(call));
  return {items.data(), items.size()};
}

HcclSimInstructions ToC(HcclSimCluster& cluster, const std::vector<Instruction>& instructions) {
  std::vector<HcclSimInstruction>& items = cluster.instructionItems.emplace_back();
  for (const Instruction& each : instructions) {
    items.push_back({each.what, each.site.file, each.site.line, ToC(each.code),
                     ToC(cluster, cluster.stacks.Of(each)), each.tick, each.step, each.rank,
                     each.block, static_cast<uint8_t>(each.pipe)});
  }
  return {items.data(), items.size()};
}

HcclSimFindings Publish(HcclSimCluster& cluster, std::vector<Finding> findings) {
  cluster.findings = std::move(findings);
  cluster.findingItems.clear();
  cluster.instructionItems.clear();
  cluster.frameItems.clear();
  for (const Finding& each : cluster.findings) {
    std::vector<Instruction> timeline;
    for (const auto& part : each.timelines)
      timeline.insert(timeline.end(), part.begin(), part.end());
    cluster.findingItems.push_back({each.kind, each.message.c_str(), ToC(cluster, each.parties),
                                    ToC(cluster, timeline), each.isFatal});
  }
  return {cluster.findingItems.data(), cluster.findingItems.size()};
}

}  // namespace

const char* hccl_sim_run(HcclSimCluster* cluster, double timeout, HcclSimFindings* findings) {
  return verifier::Attempt([&] {
    *findings = Publish(*cluster, cluster->Run(timeout));
    std::fflush(nullptr);  // This process may be killed before it exits.
  });
}

HcclSimFinding hccl_sim_last_write(HcclSimCluster* cluster, uint64_t address) {
  Finding finding{"", "", {}};
  const std::optional<Instruction> write = cluster->machine.LastWriteTo(address);
  if (write && (write->site.file || write->code)) {
    finding.parties = {*write};
    finding.timelines = {
        cluster->machine.LatestInstructions().Around(*write, verifier::kTimelineEachWay)};
  }
  return Publish(*cluster, {finding}).items[0];
}

uint64_t hccl_sim_moved_bytes(HcclSimCluster* cluster, uint32_t rank, uint32_t block) {
  return cluster->machine.MovedBytes(rank, block);
}

void hccl_sim_watch(HcclSimCluster* cluster, uint64_t tick) { cluster->Watch(tick); }
