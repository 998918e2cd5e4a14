// Reads a JSON file of up to 1 MiB and 32 levels, and notes the line of each value.
//
// It is our own because the library must build with only Python and a C++ compiler: the C++ parsers
// would be a system package or a vendored copy, and few of them can name a value's line.
#pragma once

#include <string>
#include <vector>

namespace hccl_cpu {

struct Json {
  enum class Kind { kString, kWord, kList, kObject };

  Kind kind = Kind::kWord;
  int line = 1;
  std::string key;   // Its name in the object that holds it.
  std::string text;  // A string, or a number or word as written.
  std::vector<Json> items;
};

// Throws HCCL_E_INTERNAL, as the vendor does for a rank table that it cannot load.
Json ReadJson(const char* path);

}  // namespace hccl_cpu
