#include "model/order.h"

#include <algorithm>

namespace cpu_model {
namespace {

template <typename Entries>
auto PlaceOf(Entries& entries, CoreId core) {
  return std::lower_bound(entries.begin(), entries.end(), core,
                          [](const auto& entry, CoreId id) { return entry.first < id; });
}

}  // namespace

void Join(Clock& clock, const Clock& other) {
  for (size_t i = 0; i < kPipes; ++i) clock[i] = std::max(clock[i], other[i]);
}

void Knowledge::Learn(const Knowledge& other) {
  for (size_t rank = 0; rank < begun_.size(); ++rank) {
    begun_[rank] = std::max(begun_[rank], other.begun_[rank]);
  }
  std::vector<Entry> merged;
  merged.reserve(cores_.size() + other.cores_.size());
  auto ours = cores_.cbegin(), theirs = other.cores_.cbegin();
  while (ours != cores_.end() || theirs != other.cores_.end()) {
    const bool takesOurs =
        theirs == other.cores_.end() || (ours != cores_.end() && ours->first < theirs->first);
    const auto& [core, clock] = takesOurs ? *ours++ : *theirs++;
    if (core.launch < begun_[core.rank]) continue;  // All of it is known to be over.
    if (!merged.empty() && merged.back().first == core) {
      Join(merged.back().second, clock);
    } else {
      merged.emplace_back(core, clock);
    }
  }
  cores_ = std::move(merged);
}

void Knowledge::Learn(CoreId core, const Clock& clock) {
  const auto place = PlaceOf(cores_, core);
  if (place != cores_.end() && place->first == core) {
    Join(place->second, clock);
  } else {
    cores_.emplace(place, core, clock);
  }
}

bool Knowledge::Lists(const Moment& moment) const {
  const auto place = PlaceOf(cores_, moment.core);
  return place != cores_.end() && place->first == moment.core &&
         place->second[Index(moment.pipe)] >= moment.instruction;
}

Order::Order(uint32_t ranks)
    : beginnings_(ranks, {Knowledge(ranks)}), ending_(ranks, Knowledge(ranks)) {}

Knowledge Order::AtStart(uint32_t rank) const {
  Knowledge knowledge(0);
  knowledge.begun_ = beginnings_[rank].back().begun_;
  return knowledge;
}

void Order::EndLaunch(uint32_t rank) {
  ending_[rank].begun_[rank] = beginnings_[rank].size();
  beginnings_[rank].push_back(ending_[rank]);
}

bool Order::IsBefore(const Moment& moment, const Knowledge& knowledge) const {
  if (moment.core.launch < knowledge.begun_[moment.core.rank]) return true;
  if (knowledge.Lists(moment)) return true;
  for (size_t rank = 0; rank < beginnings_.size(); ++rank) {
    if (beginnings_[rank][knowledge.begun_[rank]].Lists(moment)) return true;
  }
  return false;
}

}  // namespace cpu_model
