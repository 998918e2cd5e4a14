#include "checked/order.h"

#include <algorithm>

namespace cpu_model {
namespace {

template <typename Entries>
auto EntryOf(Entries& entries, CoreId core) {
  return std::lower_bound(entries.begin(), entries.end(), core,
                          [](const auto& entry, CoreId id) { return entry.first < id; });
}

}  // namespace

void Knowledge::Learn(const Knowledge& other) {
  over_.resize(std::max(over_.size(), other.over_.size()));
  bool hasMoreOver = false;
  for (size_t stream = 0; stream < other.over_.size(); ++stream) {
    hasMoreOver |= other.over_[stream] > over_[stream];
    over_[stream] = std::max(over_[stream], other.over_[stream]);
  }
  // Partners mostly know of the same cores, so this seldom has to make room.
  const size_t known = cores_.size();
  size_t ours = 0;
  for (const auto& [core, clock] : other.cores_) {
    while (ours < known && cores_[ours].first < core) ++ours;
    if (ours < known && cores_[ours].first == core) {
      Join(cores_[ours].second, clock);
    } else if (!IsOver(core.launch)) {
      cores_.emplace_back(core, clock);
    }
  }
  std::inplace_merge(cores_.begin(), cores_.begin() + known, cores_.end(),
                     [](const Entry& a, const Entry& b) { return a.first < b.first; });
  if (!hasMoreOver) return;
  const auto isOver = [&](const Entry& entry) { return IsOver(entry.first.launch); };
  cores_.erase(std::remove_if(cores_.begin(), cores_.end(), isOver), cores_.end());
}

void Knowledge::Learn(CoreId core, const Clock& clock) {
  const auto place = EntryOf(cores_, core);
  if (place != cores_.end() && place->first == core) {
    Join(place->second, clock);
  } else {
    cores_.emplace(place, core, clock);
  }
}

bool Knowledge::Lists(const Moment& moment) const {
  const auto place = EntryOf(cores_, moment.core);
  return place != cores_.end() && place->first == moment.core &&
         place->second[Index(moment.pipe)] >= moment.number;
}

void Order::BeginLaunch(uint32_t index, const std::vector<LaunchId>& after) {
  Stream& stream = streams_[index];
  stream.latest.Learn(everywhere_);
  for (const LaunchId launch : after) {
    stream.latest.Learn(streams_[launch.stream].endings[launch.number]);
  }
  // What those launches knew of others follows from their being over.
  stream.start = std::make_shared<Knowledge>();
  stream.start->over_ = stream.latest.over_;
}

void Order::EndLaunch(uint32_t index) {
  Stream& stream = streams_[index];
  Knowledge ended;
  ended.over_.resize(index + 1);
  ended.over_[index] = stream.endings.size() + 1;
  stream.latest.Learn(ended);
  stream.endings.push_back(stream.latest);
}

void Order::EndAll() {
  everywhere_.over_.clear();
  for (const Stream& stream : streams_) everywhere_.over_.push_back(stream.endings.size());
}

bool Order::IsBefore(const Moment& moment, const Knowledge& knowledge) const {
  if (knowledge.IsOver(moment.core.launch) || knowledge.Lists(moment)) return true;
  for (size_t stream = 0; stream < knowledge.over_.size(); ++stream) {
    const uint32_t over = knowledge.over_[stream];
    if (over > 0 && streams_[stream].endings[over - 1].Lists(moment)) return true;
  }
  return false;
}

}  // namespace cpu_model
