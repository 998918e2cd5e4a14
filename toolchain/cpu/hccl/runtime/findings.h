// What the checks find, in the form of `hccl-build verify`'s report.
#pragma once

#include <string>
#include <vector>

#include "hccl/base/error.h"
#include "hccl/runtime/source_place.h"

namespace hccl_cpu {

// Prints it once, and makes the process exit with 1 where it would exit with 0. Returns the failure
// for the streams that it concerns.
Error ReportFinding(SourcePlace place, const char* kind, const std::string& message,
                    const std::vector<std::string>& details);

}  // namespace hccl_cpu
