// Says where an access lies, in terms of the memory that its launch may touch.
#pragma once

#include <string>
#include <vector>

#include "isa/memory.h"

namespace cpu_model {

// Why no grant allows the access.
std::string ExplainRefusal(const std::vector<Grant>& grants, Range range, Access access);
// Names the range by the nearest grant.
std::string Describe(const std::vector<Grant>& grants, Range range);

}  // namespace cpu_model
