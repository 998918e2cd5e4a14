#include "hccl/runtime/source_place.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdio>

#include "hccl/base/error.h"
#include "hccl/base/text.h"

namespace hccl_cpu {
namespace {

std::string ShellQuoted(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string FirstLineFrom(const std::string& command) {
  char line[4096] = {};
  if (FILE* output = popen(command.c_str(), "re")) {
    if (!std::fgets(line, sizeof(line), output)) *line = '\0';
    pclose(output);
  }
  return Trimmed(line);
}

}  // namespace

std::string SourcePlace::Text() const {
  if (site.file) return Format("%s:%d", site.file, site.line);
  Dl_info symbol;
  link_map* object;
  if (!code || !dladdr1(code, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP)) {
    return "";
  }
  const std::string path = *object->l_name ? object->l_name : Format("/proc/%d/exe", getpid());
  const uint64_t offset = uint64_t(code) - object->l_addr;
  const std::string line =
      FirstLineFrom(Format("addr2line -e %s %#lx 2>/dev/null", ShellQuoted(path).c_str(), offset));
  if (line.empty() || line.find('?') != line.npos)
    return Format("%s+%#lx", symbol.dli_fname, offset);
  return line.substr(0, line.rfind(" (discriminator"));
}

std::string SourcePlace::At() const {
  const std::string text = Text();
  return text.empty() ? text : " at " + text;
}

}  // namespace hccl_cpu
