// Turns a kernel's crash, or its endless loop, into a finding.
#pragma once

#include <functional>
#include <optional>

#include "checked/machine.h"

namespace verifier {

constexpr size_t kTimelineEachWay = 12;

// Calls `run`, and borrows this process's signal handlers and timer meanwhile. A result means that
// the run was abandoned halfway, so the machine can only be read afterwards.
std::optional<cpu_model::Finding> RunWatched(const std::function<void()>& run,
                                             cpu_model::Machine& machine, double timeout);

}  // namespace verifier
