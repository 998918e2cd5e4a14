#include "hccl/comm/settings.h"

#include <hccl/hccl_comm.h>

#include <algorithm>
#include <atomic>

#include "hccl/base/environment.h"
#include "hccl/base/error.h"
#include "hccl/base/event_count.h"

namespace hccl_cpu {
namespace {

std::atomic<uint32_t> determinismOfProgram{0};

uint32_t CheckedDeterminism(uint32_t level) {
  if (level > 2) Throw(HCCL_E_PARA, "the level of determinism is %d; it must be 0, 1 or 2", level);
  return level;
}

// A config from an older header is shorter, and says so. Its missing fields count as not set.
HcclCommConfig Completed(const HcclCommConfig* given) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  if (!given) return config;
  struct {
    uint64_t bytes;
    uint32_t magicWord;
  } head;
  std::memcpy(&head, given, sizeof(head));
  if (head.magicWord != HCCL_COMM_CONFIG_MAGIC_WORD) {
    Throw(HCCL_E_PARA, "the config is not initialised; pass it to HcclCommConfigInit first");
  }
  std::memcpy(&config, given, std::min(head.bytes, sizeof(config)));
  return config;
}

double ExecutionSeconds(int32_t configured) {
  const double usual = ExecutionSecondsFromEnvironment();
  const double seconds = configured == HCCL_COMM_EXECTIMEOUT_CONFIG_NOT_SET ? usual : configured;
  if (seconds < 0) Throw(HCCL_E_PARA, "hcclExecTimeOut is %d; it must be 0 or more", configured);
  return seconds == 0 ? kForever : seconds;
}

}  // namespace

Settings ReadSettings(const HcclCommConfig* given, const std::string& usualName) {
  const HcclCommConfig config = Completed(given);
  Settings settings{usualName.substr(0, COMM_NAME_MAX_LENGTH - 1), BufferMiBFromEnvironment(),
                    Determinism() > 0, ExecutionSeconds(config.hcclExecTimeOut),
                    ConnectionSecondsFromEnvironment()};
  if (strnlen(config.hcclCommName, COMM_NAME_MAX_LENGTH) == COMM_NAME_MAX_LENGTH) {
    Throw(HCCL_E_PARA, "hcclCommName has no end; it may have %u bytes", COMM_NAME_MAX_LENGTH - 1);
  }
  if (config.hcclCommName[0]) settings.name = config.hcclCommName;
  if (config.hcclBufferSize == 0) Throw(HCCL_E_PARA, "hcclBufferSize is 0; the least is 1 (MiB)");
  if (config.hcclBufferSize != HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET) {
    settings.bufferMiB = config.hcclBufferSize;
  }
  if (config.hcclDeterministic != HCCL_COMM_DETERMINISTIC_CONFIG_NOT_SET) {
    settings.isDeterministic = CheckedDeterminism(config.hcclDeterministic) > 0;
  }
  return settings;
}

uint32_t Determinism() { return DeterminismFromEnvironment().value_or(determinismOfProgram); }

void SetDeterminism(uint32_t level) { determinismOfProgram = CheckedDeterminism(level); }

}  // namespace hccl_cpu
