// Makes a finding of each report that AddressSanitizer or UndefinedBehaviorSanitizer prints about a
// kernel. `verify --debug` preloads this library before theirs, so that they call this definition.
#include <cstdio>
#include <cstring>
#include <set>
#include <string>

#include "isa/core.h"

// Such as "SUMMARY: AddressSanitizer: stack-buffer-overflow k.cpp:12:5 in Run".
extern "C" __attribute__((visibility("default"))) void __sanitizer_report_error_summary(
    const char* summary) {
  std::fprintf(stderr, "%s\n", summary);
  char tool[64], error[64], file[4096];
  int line = 0;
  const int fields =
      std::sscanf(summary, "SUMMARY: %63[^:]: %63s %4095[^:]:%d", tool, error, file, &line);
  const cpu_model::Core* core = cpu_model::Core::Running();
  if (!core || fields < 2) return;

  static std::set<std::string> files;
  cpu_model::Instruction culprit = core->current;
  // A hook that asks for the report has noted its caller.
  if (fields == 4 && !std::strstr(file, "cpu_model/pointer_hooks.h")) {
    culprit.what = "plain C++";
    culprit.site = {files.insert(file).first->c_str(), line};
    culprit.code = nullptr;
    culprit.pipe = cpu_model::Pipe::kScalar;
  }
  const bool isAddress = std::strcmp(tool, "AddressSanitizer") == 0;
  cpu_model::ReportAt(isAddress ? "memory-error" : "undefined-behaviour",
                      std::string(error) + "; " + tool + " has printed the details", culprit);
}
