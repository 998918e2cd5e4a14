// Instructions as reports name them, and the rules that a kernel broke.
#pragma once

#include <string>
#include <vector>

#include "cpu_model/instructions.h"

namespace cpu_model {

// One instruction of one block.
struct Act {
  const char* what;
  Site site;
  uint64_t tick;  // Its place among all that the machine has carried out.
  uint32_t step;  // The caller's number for the call that its launch belongs to.
  uint32_t rank;
  uint32_t block;
  Pipe pipe;
};

struct Fault {
  const char* kind;  // Stable: reports and users' scripts rely on it.
  std::string message;
  std::vector<Act> parties;  // The one to blame first.
};

// Ends the run, blaming the running block's current instruction.
[[noreturn]] void Fail(const char* kind, const std::string& message);
[[noreturn]] void Fail(const char* kind, const std::string& message, const Act& other);
// The same, blaming an earlier one.
[[noreturn]] void FailAt(const char* kind, const std::string& message, const Act& culprit);

}  // namespace cpu_model
