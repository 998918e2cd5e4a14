#include "hccl/base/environment.h"

#include <strings.h>

#include <climits>
#include <cstdlib>
#include <cstring>

#include "hccl/base/error.h"
#include "hccl/base/text.h"

namespace hccl_cpu {
namespace {

// One that is set to nothing counts as not set.
std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return Trimmed(value ? value : "");
}

[[noreturn]] void RefuseVariable(const char* name, const std::string& remedy) {
  Throw(HCCL_E_PARA, "%s is \"%s\"; set it to %s", name, Variable(name).c_str(), remedy.c_str());
}

uint32_t WholeNumber(const char* name, uint32_t usual, uint32_t least, uint32_t most) {
  const std::string text = Variable(name);
  if (text.empty()) return usual;
  const uint64_t value = std::strtoull(text.c_str(), nullptr, 10);
  if (!IsDigits(text) || value < least || value > most) {
    RefuseVariable(name, Format("a whole number from %u to %u", least, most));
  }
  return value;
}

const Soc& ChosenSoc() {
  constexpr const char* kName = "HCCL_CPU_SOC";
  std::string wanted = Variable(kName);
  if (wanted.empty()) wanted = "910B";
  if (strncasecmp(wanted.c_str(), "Ascend", 6) == 0) wanted.erase(0, 6);
  std::string names;
  for (const Soc& soc : kSocs) {
    if (strcasestr(soc.aliases, Format(" %s ", wanted.c_str()).c_str())) return soc;
    names += Format(" %s", soc.name);
  }
  RefuseVariable(kName, "910B, 910_93, 950, or one of" + names);
}

}  // namespace

const Machine& TheMachine() {
  static const Machine machine{ChosenSoc(), WholeNumber("HCCL_CPU_DEVICES", 8, 1, kMostDevices),
                               WholeNumber("HCCL_CPU_TRACE", 0, 0, 1) == 1};
  return machine;
}

uint32_t BufferMiBFromEnvironment() {
  return WholeNumber("HCCL_BUFFSIZE", HCCL_COMM_DEFAULT_BUFFSIZE, 1, INT_MAX);
}

std::optional<uint32_t> DeterminismFromEnvironment() {
  constexpr const char* kName = "HCCL_DETERMINISTIC";
  constexpr const char* kLevels[] = {"false", "true", "strict"};
  const std::string text = Variable(kName);
  if (text.empty()) return std::nullopt;
  for (uint32_t level = 0; level < std::size(kLevels); ++level) {
    if (strcasecmp(text.c_str(), kLevels[level]) == 0) return level;
  }
  RefuseVariable(kName, "false, true or strict");
}

// By hand, since strtod would follow the program's locale.
double ExecutionSecondsFromEnvironment() {
  constexpr const char* kName = "HCCL_EXEC_TIMEOUT";
  std::string digits = Variable(kName);
  if (digits.empty()) return 1836;
  double unit = 1;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    for (size_t place = point; place < digits.size(); ++place) unit /= 10;
  }
  const double seconds = std::strtod(digits.c_str(), nullptr) * unit;
  if (!IsDigits(digits) || !(seconds <= INT_MAX)) {
    RefuseVariable(kName, "a number of seconds up to 2147483647, or 0 for no limit");
  }
  return seconds;
}

double ConnectionSecondsFromEnvironment() {
  return WholeNumber("HCCL_CONNECT_TIMEOUT", 120, 120, 7200);
}

std::string JobFromEnvironment() { return Variable("HCCL_CPU_JOB"); }

}  // namespace hccl_cpu
