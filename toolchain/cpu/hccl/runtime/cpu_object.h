// A kernel object of the CPU backend. It stays loaded for the life of the process, since reports
// point into it.
#pragma once

#include <string>
#include <string_view>

#include "cpu_model/object.h"

namespace hccl_cpu {

class CpuObject {
 public:
  // Both throw `code`, with a message that ends with the remedy.
  static CpuObject FromFile(const std::string& path, int code, const char* remedy);
  static CpuObject FromBytes(std::string_view bytes, const char* name, int code,
                             const char* remedy);

  // Null if there is none.
  const cpu_model::Entry* EntryNamed(const char* symbol) const;
  bool Defines(const char* symbol) const;

 private:
  CpuObject(const std::string& path, const char* name, int code, const char* remedy);

  void* handle_;
};

// A copy of an entry's name that lasts as long as its object.
const char* KeptName(const char* name);

// Where this library and the delivered objects are, with a slash at its end.
std::string LibraryFolder();

}  // namespace hccl_cpu
