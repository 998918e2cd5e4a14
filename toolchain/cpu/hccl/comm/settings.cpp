#include "hccl/comm/settings.h"

#include <hccl/hccl_comm.h>

#include <algorithm>
#include <atomic>

#include "hccl/base/environment.h"
#include "hccl/base/error.h"
#include "hccl/base/event_count.h"
#include "hccl/base/text.h"

namespace hccl_cpu {
namespace {

std::atomic<uint32_t> determinismOfProgram{0};

uint32_t CheckedDeterminism(uint32_t level, HcclResult codeIfUnsupported) {
  if (level > 2) Throw(HCCL_E_PARA, "the level of determinism is %d; it must be 0, 1 or 2", level);
  if (level == 2 && TheMachine().soc.generation == Generation::k910_93) {
    Throw(codeIfUnsupported, "the 910_93 has no strict determinism; use the level 1");
  }
  return level;
}

// Older headers put other things where newer fields are, so only the version says what is there.
size_t BytesOfVersion(uint32_t version) {
  if (version < 1) return offsetof(HcclCommConfig, hcclBufferSize);
  if (version < 2) return offsetof(HcclCommConfig, hcclCommName);
  if (version < 7) return offsetof(HcclCommConfig, aclGraphZeroCopyEnable);
  if (version < 8) return offsetof(HcclCommConfig, hcclExecTimeOut);
  return sizeof(HcclCommConfig);
}

// The fields that an older config lacks count as not set.
HcclCommConfig Completed(const HcclCommConfig* given) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  if (!given) return config;
  struct {
    uint64_t bytes;
    uint32_t magicWord;
    uint32_t version;
  } head;
  std::memcpy(&head, given, sizeof(head));
  if (head.magicWord != HCCL_COMM_CONFIG_MAGIC_WORD) {
    Throw(HCCL_E_PARA, "the config is not initialised; pass it to HcclCommConfigInit first");
  }
  std::memcpy(&config, given, std::min(head.bytes, BytesOfVersion(head.version)));
  return config;
}

double ExecutionSeconds(int32_t configured) {
  const double usual = ExecutionSecondsFromEnvironment();
  if (configured < HCCL_COMM_EXECTIMEOUT_CONFIG_NOT_SET) {
    Report(Format("hcclExecTimeOut is %d, and is ignored; it must be 0 or more", configured));
  }
  return configured < 0 ? usual : configured == 0 ? kForever : configured;
}

bool IsAmong(const std::string& word, const char* words) {
  const std::vector<std::string> known = Split(words, ' ');
  return std::find(known.begin(), known.end(), word) != known.end();
}

bool IsListOfLevels(const std::string& text) {
  std::string seen;
  for (const std::string& item : Split(text, ';')) {
    const std::vector<std::string> pair = Split(item, ':');
    if (pair.size() != 2 || !IsAmong(pair[0], "level0 level1 level2 level3") ||
        !IsAmong(pair[1],
                 "null NA ring pipeline fullmesh H-D_R pairwise NHR NHR_V1 AHC AHC_BROKE NB") ||
        IsAmong(pair[0], seen.c_str())) {
      return false;
    }
    seen += pair[0] + ' ';
  }
  return true;
}

// It selects nothing here, but the vendor refuses what it cannot read.
void CheckAlgorithms(const HcclCommConfig& config) {
  constexpr const char* kOperators =
      "allgather allreduce alltoall broadcast gather others receive reduce reducescatter scatter "
      "send sendrecv";
  std::string text(config.hcclAlgo, strnlen(config.hcclAlgo, sizeof(config.hcclAlgo)));
  text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
  if (text.empty() || IsListOfLevels(text)) return;
  for (const std::string& item : Split(text, '/')) {
    const std::vector<std::string> pair = Split(item, '=');
    if (pair.size() == 2 && IsAmong(pair[0], kOperators) && IsListOfLevels(pair[1])) continue;
    Throw(HCCL_E_PARA,
          "hcclAlgo has \"%s\"; write it as \"level0:NA;level1:ring\", or as items such as "
          "\"allreduce=level0:NA;level1:ring\" with / between them",
          item.c_str());
  }
}

}  // namespace

Settings ReadSettings(const HcclCommConfig* given, const std::string& usualName) {
  const HcclCommConfig config = Completed(given);
  Settings settings{usualName.substr(0, COMM_NAME_MAX_LENGTH - 1), BufferMiBFromEnvironment(),
                    Determinism() > 0, ExecutionSeconds(config.hcclExecTimeOut),
                    ConnectionSecondsFromEnvironment()};
  CheckExpansionModeInEnvironment();
  if (TheMachine().soc.generation != Generation::k950) CheckAlgorithms(config);
  if (config.aclGraphZeroCopyEnable > 1) {
    Throw(HCCL_E_PARA, "aclGraphZeroCopyEnable is %u; it must be 0 or 1",
          config.aclGraphZeroCopyEnable);
  }
  if (strnlen(config.hcclCommName, COMM_NAME_MAX_LENGTH) == COMM_NAME_MAX_LENGTH) {
    Throw(HCCL_E_PARA, "hcclCommName has no terminating zero; it may have %u bytes",
          COMM_NAME_MAX_LENGTH - 1);
  }
  if (config.hcclCommName[0]) settings.name = config.hcclCommName;
  if (config.hcclBufferSize == 0) Throw(HCCL_E_PARA, "hcclBufferSize is 0; the least is 1 (MiB)");
  if (config.hcclBufferSize != HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET) {
    settings.bufferMiB = config.hcclBufferSize;
  }
  if (config.hcclDeterministic != HCCL_COMM_DETERMINISTIC_CONFIG_NOT_SET) {
    settings.isDeterministic = CheckedDeterminism(config.hcclDeterministic, HCCL_E_PARA) > 0;
  }
  return settings;
}

uint32_t Determinism() { return DeterminismFromEnvironment().value_or(determinismOfProgram); }

void SetDeterminism(uint32_t level) {
  if (DeterminismFromEnvironment()) return;
  determinismOfProgram = CheckedDeterminism(level, HCCL_E_NOT_SUPPORT);
}

}  // namespace hccl_cpu
