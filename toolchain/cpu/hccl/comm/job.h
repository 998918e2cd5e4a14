// Tells apart the jobs that use equal rank tables at once, as their devices would on real machines.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace hccl_cpu {

// The ranks with equal keys. If not all of a table's come in time, each goes on to a wider scope.
struct JobScope {
  std::string key;
  double seconds;
};

// From the narrowest to the widest, whose time has no meaning.
std::vector<JobScope> JobScopes(const char* tablePath);

// Whether a process that is none of these ranks' could still come with the same keys.
bool MayHaveRival(const std::vector<pid_t>& members);

}  // namespace hccl_cpu
