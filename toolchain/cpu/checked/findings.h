// The distinct findings of a run.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "checked/trace.h"

namespace cpu_model {

class FindingList {
 public:
  // Of those with one kind and the same places, in either order, only the first is kept.
  void Add(Finding finding, const Trace& trace) {
    std::vector<Place> places;
    for (const Instruction& party : finding.parties) {
      places.emplace_back(party.site.file ? party.site.file : "", party.site.line, party.code);
    }
    std::sort(places.begin(), places.end());
    if (!seen_.emplace(finding.kind, std::move(places)).second) return;
    for (const Instruction& party : finding.parties) {
      finding.timelines.push_back(trace.Around(party, kTimelineEachWay));
    }
    findings_.push_back(std::move(finding));
  }

  const std::vector<Finding>& All() const { return findings_; }

 private:
  using Place = std::tuple<std::string_view, int, const void*>;
  static constexpr size_t kTimelineEachWay = 12;

  std::set<std::pair<std::string_view, std::vector<Place>>> seen_;
  std::vector<Finding> findings_;
};

}  // namespace cpu_model
