#include "hccl/base/environment.h"

#include <strings.h>

#include <climits>
#include <cstdlib>
#include <cstring>

#include "hccl/base/error.h"
#include "hccl/base/event_count.h"
#include "hccl/base/text.h"

// A program from `hccl-build cc` names the SoC that its kernels were compiled for.
extern "C" [[gnu::weak, gnu::visibility("default")]] const char hccl_cpu_program_soc[];

namespace hccl_cpu {
namespace {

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

// The index of its value among `words`, in any letter case.
std::optional<uint32_t> Choice(const char* name, std::initializer_list<const char*> words,
                               const char* remedy) {
  const std::string text = Variable(name);
  if (text.empty()) return std::nullopt;
  for (const char* const& word : words) {
    if (strcasecmp(text.c_str(), word) == 0) return &word - words.begin();
  }
  RefuseVariable(name, remedy);
}

const Soc* SocNamed(std::string name) {
  if (strncasecmp(name.c_str(), "Ascend", 6) == 0) name.erase(0, 6);
  for (const Soc& soc : kSocs) {
    if (strcasestr(soc.aliases, Format(" %s ", name.c_str()).c_str())) return &soc;
  }
  return nullptr;
}

const Soc& ChosenSoc() {
  constexpr const char* kName = "HCCL_CPU_SOC";
  const char* compiledFor = hccl_cpu_program_soc;
  const Soc* usual = SocNamed(compiledFor ? compiledFor : "910B");
  const Soc* wanted = Variable(kName).empty() ? usual : SocNamed(Variable(kName));
  if (!wanted) RefuseVariable(kName, "910B, 910_93, 950, or a model such as Ascend910B3");
  if (compiledFor && usual && wanted->deviceType != usual->deviceType) {
    RefuseVariable(kName, Format("%s, which the program was built for, or unset it", compiledFor));
  }
  return *wanted;
}

// As the vendor's runtime does, it ignores the list from the first item that names no device.
std::vector<int32_t> ReadVisibleDevices() {
  constexpr const char* kName = "ASCEND_RT_VISIBLE_DEVICES";
  const uint32_t devices = TheMachine().devices;
  std::vector<int32_t> visible;
  if (!std::getenv(kName)) {
    for (uint32_t device = 0; device < devices; ++device) visible.push_back(device);
    return visible;
  }
  const std::string text = Variable(kName);
  const std::string remedy =
      Format("%s is \"%s\"; set it to ascending numbers below %u (HCCL_CPU_DEVICES), as in 0,1",
             kName, text.c_str(), devices);
  for (const std::string& item : Split(text, ',')) {
    const uint64_t device = std::strtoull(item.c_str(), nullptr, 10);
    const bool isDevice = IsDigits(item) && device < devices;
    if (isDevice ? !visible.empty() && int32_t(device) <= visible.back() : visible.empty()) {
      throw Error(ACL_ERROR_RT_NO_DEVICE, remedy);
    }
    if (!isDevice) {
      Report(Format("%s. It is ignored from \"%s\" on", remedy.c_str(), item.c_str()));
      break;
    }
    visible.push_back(device);
  }
  return visible;
}

}  // namespace

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return Trimmed(value ? value : "");
}

const SimulatedMachine& TheMachine() {
  static const SimulatedMachine machine{
      ChosenSoc(), WholeNumber("HCCL_CPU_DEVICES", 8, 1, kMostDevices),
      WholeNumber("HCCL_CPU_TRACE", 0, 0, 1) == 1,
      Checks(Choice("HCCL_CPU_CHECK", {"none", "user", "all"}, "none, user or all").value_or(1))};
  return machine;
}

const std::vector<int32_t>& VisibleDevices() {
  static const auto* visible = new std::vector<int32_t>(ReadVisibleDevices());
  return *visible;
}

uint32_t BufferMiBFromEnvironment() {
  return WholeNumber("HCCL_BUFFSIZE", HCCL_COMM_DEFAULT_BUFFSIZE, 1, INT_MAX);
}

std::optional<uint32_t> DeterminismFromEnvironment() {
  return Choice("HCCL_DETERMINISTIC", {"false", "true", "strict"}, "false, true or strict");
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
  return seconds == 0 ? kForever : seconds;
}

double ConnectionSecondsFromEnvironment() {
  return WholeNumber("HCCL_CONNECT_TIMEOUT", 120, 120, 7200);
}

// It selects nothing here, but the vendor refuses what it does not know, letter case included.
void CheckExpansionModeInEnvironment() {
  constexpr const char* kName = "HCCL_OP_EXPANSION_MODE";
  const std::string modes = TheMachine().soc.generation == Generation::k950
                                ? "AI_CPU, AICPU_TS, AICPU_CacheDisable, AIV, CCU_MS, CCU_SCHED"
                                : "AI_CPU, AICPU_CacheDisable, AIV, HOST, HOST_TS";
  const std::string mode = Variable(kName);
  for (const std::string& known : Split(modes, ',')) {
    if (mode.empty() || mode == Trimmed(known)) return;
  }
  RefuseVariable(kName, "one of " + modes);
}

}  // namespace hccl_cpu
