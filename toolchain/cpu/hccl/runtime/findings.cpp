#include "hccl/runtime/findings.h"

#include <cstdio>
#include <cstdlib>
#include <set>

#include "hccl/base/environment.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/stream.h"

namespace hccl_cpu {
namespace {

std::atomic<bool> hasFindings{false};

void FailIfAnyWasFound(int status, void*) {
  // Work that the program never waited for is checked too, unless it takes long.
  constexpr double kPatienceSeconds = 2;
  if (uint8_t(status) != 0) return;  // The parent sees only that much of it.
  const double end = Now() + kPatienceSeconds;
  for (const auto& stream : Handles<Stream>::All()) {
    if (TheMachine().checks != Checks::kNone) stream->Drain(end - Now());
  }
  if (!hasFindings) return;
  Report("exiting with 1 because of the errors above; HCCL_CPU_CHECK=none turns the checks off");
  std::exit(1);  // The C library goes on with the remaining handlers.
}

// At once, so that it runs after the program's own handlers and destructors.
[[gnu::constructor]] void WatchExit() { on_exit(FailIfAnyWasFound, nullptr); }

}  // namespace

Error ReportFinding(SourcePlace place, const char* kind, const std::string& message,
                    const std::vector<std::string>& details) {
  const std::string summary = Format("error[%s]: %s", kind, message.c_str());
  const std::string head = place.Text();
  std::string report = (head.empty() ? "hccl" : head) + ": " + summary;
  for (const std::string& detail : details) report += "\n  " + detail;
  static std::mutex mutex;
  static auto& printed = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  if (printed.insert(report).second) std::fprintf(stderr, "%s\n", report.c_str());
  hasFindings = true;
  return {HCCL_E_INTERNAL, summary};
}

}  // namespace hccl_cpu
