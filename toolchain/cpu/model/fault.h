// A rule that a kernel broke.
#pragma once

#include <string>

#include "cpu_model/instructions.h"

namespace cpu_model {

struct Fault {
  const char* kind;  // Stable: reports and users' scripts rely on it.
  Site site;
  std::string message;
  uint32_t step;  // The caller's number for the call that the launch belongs to.
};

// Ends the run, blaming the block that is running.
[[noreturn]] void Fail(const char* kind, Site site, const std::string& message);

inline std::string Describe(Site site) {
  return std::string(site.file) + ":" + std::to_string(site.line);
}

}  // namespace cpu_model
