// Which window and how many blocks the 910B and 910_93 hosts give a call.
#pragma once

#include "launch/request.h"

namespace launch {

enum class Window { kSmall, kLarge, kScratch, kInput };

struct ServerChoice {
  Window window;
  uint64_t windowBytes;  // Of an input window, this rank's.
  uint32_t blocks;
  bool hasPeerTable;
};

ServerChoice ChooseOnServer(const Request& request);

}  // namespace launch
