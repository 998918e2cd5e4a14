// Reads a JSON file. It is our own because the library must build with a bare C++ compiler.
#pragma once

#include <string>
#include <vector>

namespace hccl_cpu {

struct Json {
  enum class Kind { kScalar, kList, kObject };

  Kind kind = Kind::kScalar;
  int line = 1;
  std::string key;   // Its name in the object that holds it.
  std::string text;  // A string as written between its quotes, or a number or word as written.
  std::vector<Json> items;
};

// Throws HCCL_E_PARA with the file and line.
Json ReadJson(const char* path);

}  // namespace hccl_cpu
