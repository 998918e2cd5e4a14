// The windows and flag areas of a communicator. Each starts as zeros and lasts as long as it does.
#pragma once

#include "isa/memory.h"

namespace launch {

// Op mode and graph mode each have their own flags and small window.
enum class Area {
  kFlags,
  kGraphFlags,
  kSmall,
  kGraphSmall,
  kLarge,
  kScratch,
  kPlaceholder,
  // Only calls across 910B servers use these.
  kOut,  // The large window's twin.
  kNotifications,
  kNetworkCard,
};

class CommMemory {
 public:
  // A window of the 910B and 910_93 may be smaller than asked, if it is so on every rank.
  virtual cpu_model::Range Of(uint32_t rank, Area area, uint64_t bytes) = 0;

 protected:
  ~CommMemory() = default;
};

// Words through which the host or a device signals, at any time.
inline cpu_model::Grant RegisterGrant(cpu_model::Range range, const char* name, uint32_t owner) {
  return {range, cpu_model::Access::kWrite, name,
          owner, /*isConstant=*/false,      /*isRegisters=*/true};
}

}  // namespace launch
