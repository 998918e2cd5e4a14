// A place in a user's source, as reports show it.
#pragma once

#include <string>

#include "cpu_model/instructions.h"

namespace hccl_cpu {

struct SourcePlace {
  // "file:line", or nothing if it is unknown. For machine code that takes addr2line and an object
  // with line tables, without which it is "object+offset".
  std::string Text() const;
  // " at " and that text, or nothing.
  std::string At() const;

  cpu_model::Site site{};
  const void* code = nullptr;  // For an access through a raw pointer, which has no site.
};

}  // namespace hccl_cpu
