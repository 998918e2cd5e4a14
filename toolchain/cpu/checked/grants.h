// Which global memory a launch may touch.
#pragma once

#include <string>
#include <vector>

#include "isa/memory.h"

namespace cpu_model {

// The grant that allows the access. If there is none, reports that and returns null.
const Grant* CheckAccess(const std::vector<Grant>& grants, Range range, Access access);
// Names the range by the nearest grant.
std::string Describe(const std::vector<Grant>& grants, Range range);

}  // namespace cpu_model
