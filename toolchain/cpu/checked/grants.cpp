#include "checked/grants.h"

#include <algorithm>

namespace cpu_model {
namespace {

uint64_t Distance(Range range, uint64_t address) {
  if (address < range.begin) return range.begin - address;
  return address < range.end ? 0 : address - range.end + 1;
}

const Grant* Nearest(const std::vector<Grant>& grants, Range range) {
  constexpr uint64_t kNearBytes = 64 << 20;
  const auto nearest =
      std::min_element(grants.begin(), grants.end(), [&](const Grant& a, const Grant& b) {
        return Distance(a.range, range.begin) < Distance(b.range, range.begin);
      });
  const bool isNear = nearest != grants.end() && Distance(nearest->range, range.begin) < kNearBytes;
  return isNear ? &*nearest : nullptr;
}

}  // namespace

std::string ExplainRefusal(const std::vector<Grant>& grants, Range range, Access access) {
  std::string message = std::string(access == Access::kWrite ? "writes " : "reads ") +
                        std::to_string(range.Bytes()) + " bytes at " + Describe(grants, range);
  if (const Grant* grant = Nearest(grants, range)) {
    message += grant->range.Contains(range)
                   ? ", which is read-only"
                   : ", which has " + std::to_string(grant->range.Bytes()) + " bytes";
  }
  return message;
}

std::string Describe(const std::vector<Grant>& grants, Range range) {
  const Grant* grant = Nearest(grants, range);
  if (!grant) return "memory outside this launch";
  return "offset " + std::to_string(static_cast<int64_t>(range.begin - grant->range.begin)) +
         " of rank " + std::to_string(grant->owner) + "'s " + grant->name;
}

}  // namespace cpu_model
