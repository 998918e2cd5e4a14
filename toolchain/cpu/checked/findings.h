// The distinct findings of a run.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "checked/trace.h"

namespace cpu_model {

class FindingList {
 public:
  // Of those with one kind and the same places, in either order, only the first is kept.
  void Add(Finding finding, const Trace& trace) {
    std::vector<Place> places;
    for (const Instruction& party : finding.parties) {
      places.push_back(PlaceOf(party));
    }
    std::sort(places.begin(), places.end());
    const auto [seen, isNew] =
        seen_.try_emplace({finding.kind, std::move(places)}, findings_.size());
    if (!isNew) {
      findings_[seen->second].isFatal |= finding.isFatal;
      return;
    }
    for (const Instruction& party : finding.parties) {
      finding.timelines.push_back(trace.Around(party, kTimelineEachWay));
    }
    findings_.push_back(std::move(finding));
  }

  // From now on, those that were found already count as new.
  void BeginRun() { seen_.clear(); }

  const std::vector<Finding>& All() const { return findings_; }

 private:
  static constexpr size_t kTimelineEachWay = 12;

  std::map<std::pair<std::string_view, std::vector<Place>>, size_t> seen_;
  std::vector<Finding> findings_;
};

}  // namespace cpu_model
