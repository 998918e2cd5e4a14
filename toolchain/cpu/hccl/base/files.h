#pragma once

#include <cstdio>
#include <memory>

#include "hccl/base/error.h"

namespace hccl_cpu {

// Throws `code` if it cannot be read, or is too large.
inline std::string ReadFile(const char* path, size_t mostMiB, int code) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path, "rbe"), std::fclose);
  std::string bytes;
  for (char part[16 << 10]; file && !std::feof(file.get()) && !std::ferror(file.get());) {
    bytes.append(part, std::fread(part, 1, sizeof(part), file.get()));
    if (bytes.size() > mostMiB << 20) Throw(code, "%s is larger than %zu MiB", path, mostMiB);
  }
  if (!file || std::ferror(file.get())) ThrowSystemError(code, Format("cannot read %s", path));
  return bytes;
}

}  // namespace hccl_cpu
