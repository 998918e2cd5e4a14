#include "checked/statics.h"

#include <link.h>

namespace cpu_model {

bool Statics::Check(const Instruction& by, Range range, Access access) {
  const Segment* segment = SegmentOf(range);
  if (!segment || !segment->isWritable) return segment != nullptr;
  const auto isOther = [&](const Instruction& user) {
    return user.rank != by.rank || user.block != by.block;
  };
  const auto report = [](const Instruction& other) {
    Report("shared-static",
           "two blocks use one static or global variable, and one of them changes it; make it a "
           "local variable, or keep it in a tensor",
           other);
  };
  auto& [writer, readers] = users_[range.begin];
  if (writer && isOther(*writer)) {
    report(*writer);
  } else if (access == Access::kWrite) {
    const auto reader = std::find_if(readers.begin(), readers.end(), isOther);
    if (reader != readers.end()) report(*reader);
  }
  if (access == Access::kWrite) {
    writer = by;
  } else if (readers.empty() || (readers.size() == 1 && isOther(readers.front()))) {
    readers.push_back(by);
  }
  return true;
}

const Statics::Segment* Statics::SegmentOf(Range range) {
  for (const Segment& segment : segments_) {
    if (segment.range.Contains(range)) return &segment;
  }
  Segment found{range, false};
  const auto search = [](dl_phdr_info* object, size_t, void* data) {
    Segment& wanted = *static_cast<Segment*>(data);
    for (const auto* header = object->dlpi_phdr; header != object->dlpi_phdr + object->dlpi_phnum;
         ++header) {
      const uint64_t begin = object->dlpi_addr + header->p_vaddr;
      const Range loaded{begin, begin + header->p_memsz};
      if (header->p_type != PT_LOAD || !loaded.Contains(wanted.range)) continue;
      wanted = {loaded, (header->p_flags & PF_W) != 0};
      return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(search, &found) ? &segments_.emplace_back(found) : nullptr;
}

}  // namespace cpu_model
