// The part of the C interface that tells what a run cost.
#include <map>
#include <tuple>

#include "cost/counts.h"
#include "cost/schedule.h"
#include "verifier/handle.h"

namespace {

constexpr double kNanoseconds = 1000;  // In a microsecond.

cost::Schedule ScheduleOf(const HcclSimCluster& cluster, const HcclSimCosts& costs) {
  return {
      cluster.recorder->Tasks(),
      {costs.launch_us * kNanoseconds, costs.instruction_us * kNanoseconds,
       costs.memory_latency_us * kNanoseconds, costs.link_latency_us * kNanoseconds,
       costs.vector_gbps, costs.core_gbps, costs.memory_gbps, costs.link_gbps, costs.port_gbps}};
}

std::vector<HcclSimDelay> DelaysByLine(const cost::Graph& tasks, const cost::Schedule& schedule) {
  std::map<std::tuple<cost::Cause, const char*, int>, size_t> positions;
  std::vector<HcclSimDelay> delays;
  for (const auto& [task, cause, time] : schedule.CriticalPath()) {
    if (time == 0) continue;
    const char* const file = tasks[task].by.site.file;
    const int line = tasks[task].by.site.line;
    const auto [position, isNew] = positions.try_emplace({cause, file, line}, delays.size());
    if (isNew) delays.push_back({static_cast<uint8_t>(cause), file, line, 0});
    delays[position->second].duration += time / kNanoseconds;
  }
  return delays;
}

// A transfer's span ends where the next of its pipe may begin, so those of one pipe never overlap.
std::vector<HcclSimSpan> Timeline(const cost::Graph& tasks, const cost::Schedule& schedule) {
  std::vector<HcclSimSpan> spans;
  for (const cost::TaskId id : schedule.Order()) {
    const cost::Task& task = tasks[id];
    const cost::Schedule::Timing& timing = schedule.Of(id);
    const double duration = timing.At(cost::Stage::kSent) - timing.start;
    if (duration == 0) continue;
    const bool isScalar = task.kind == cost::Task::Kind::kScalar;
    spans.push_back({isScalar ? "scalar work" : task.by.what, task.by.site.file, task.by.site.line,
                     task.by.rank, task.by.block, static_cast<uint8_t>(task.by.pipe), task.owner,
                     isScalar ? 0 : task.amount, timing.start / kNanoseconds,
                     duration / kNanoseconds});
  }
  return spans;
}

}  // namespace

const char* hccl_sim_record(HcclSimCluster* cluster, bool isOn) {
  return verifier::Attempt([&] { cluster->Record(isOn); });
}

const char* hccl_sim_estimate(HcclSimCluster* cluster, const HcclSimCosts* costs, double* time) {
  return verifier::Attempt([&] { *time = ScheduleOf(*cluster, *costs).Duration() / kNanoseconds; });
}

const char* hccl_sim_profile(HcclSimCluster* cluster, const HcclSimCosts* costs, bool withTimeline,
                             HcclSimProfile* profile) {
  return verifier::Attempt([&] {
    const cost::Graph& tasks = cluster->recorder->Tasks();
    const cost::Schedule schedule = ScheduleOf(*cluster, *costs);
    const cost::Counts counts = Count(tasks, schedule.Order());
    cluster->links.clear();
    for (const auto& [ranks, bytes] : counts.linkBytes) {
      cluster->links.push_back({ranks.first, ranks.second, bytes});
    }
    cluster->delays = DelaysByLine(tasks, schedule);
    cluster->spans = withTimeline ? Timeline(tasks, schedule) : std::vector<HcclSimSpan>();
    *profile = {counts.hops,
                counts.signals,
                counts.blockSignals,
                counts.blockPolledBytes,
                counts.movedBytes,
                {},
                schedule.Duration() / kNanoseconds,
                {cluster->links.data(), cluster->links.size()},
                {cluster->delays.data(), cluster->delays.size()},
                {cluster->spans.data(), cluster->spans.size()}};
    std::copy(counts.pipeBytes.begin(), counts.pipeBytes.end(), profile->pipeBytes);
  });
}
