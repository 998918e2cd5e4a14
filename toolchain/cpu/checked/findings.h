// The distinct findings of a run.
#pragma once

#include <algorithm>
#include <map>
#include <set>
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

  // A read that overtakes a write may find memory that nothing has written yet. The race is the
  // fault. From now on, those that were found already count as new.
  void EndRun() {
    const auto first = findings_.begin() + earlier_;
    std::set<Place> racing;
    for (auto finding = first; finding != findings_.end(); ++finding) {
      if (!Is(*finding, "core-race") && !Is(*finding, "rank-race")) continue;
      for (const Instruction& party : finding->parties) racing.insert(PlaceOf(party));
    }
    const auto isExplained = [&](const Finding& finding) {
      return Is(finding, "unwritten-data") && racing.count(PlaceOf(finding.parties.back()));
    };
    findings_.erase(std::remove_if(first, findings_.end(), isExplained), findings_.end());
    earlier_ = findings_.size();
    seen_.clear();
  }

  const std::vector<Finding>& All() const { return findings_; }

 private:
  static bool Is(const Finding& finding, std::string_view kind) { return finding.kind == kind; }

  static constexpr size_t kTimelineEachWay = 12;

  std::map<std::pair<std::string_view, std::vector<Place>>, size_t> seen_;
  std::vector<Finding> findings_;
  size_t earlier_ = 0;  // Of earlier runs.
};

}  // namespace cpu_model
