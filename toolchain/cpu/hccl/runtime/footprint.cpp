#include "hccl/runtime/footprint.h"

namespace hccl_cpu {

void Footprint::Add(const cpu_model::Instruction& instruction, Range range, Access access) {
  const cpu_model::Site site = instruction.site;
  const std::tuple place{access, site.file, site.line, site.file ? nullptr : instruction.code};
  auto& ends = places_.try_emplace(place, Accesses{instruction.what}).first->second.ends;
  auto next = ends.upper_bound(range.begin);
  const bool extends = next != ends.begin() && std::prev(next)->second >= range.begin;
  uint64_t& end = extends ? std::prev(next)->second : ends[range.begin];
  end = std::max(end, range.end);
  for (; next != ends.end() && next->first <= end; next = ends.erase(next)) {
    end = std::max(end, next->second);
  }
}

void Footprint::Use(const std::shared_ptr<Allocation>& allocation, const char* kernel,
                    Stream& stream) const {
  const Range whole = allocation->range;
  for (const auto& [place, accesses] : places_) {
    const auto& [access, file, line, code] = place;
    auto next = accesses.ends.upper_bound(whole.begin);
    if (next != accesses.ends.begin()) --next;
    for (; next != accesses.ends.end() && next->first < whole.end; ++next) {
      const Range range{next->first, next->second};
      if (!range.Overlaps(whole)) continue;
      stream.Use({accesses.what, {{file, line}, code}, kernel}, {range.Within(whole), allocation},
                 access);
    }
  }
}

}  // namespace hccl_cpu
