// Which calls hcomm's host for the 910B and 910_93 gives to an entry, with which window and blocks.
// It is taken to run with "AIV only" within a 910B server and on the 910_93, which lifts most caps.
#pragma once

#include "launch/choice.h"
#include "launch/request.h"

namespace launch {

constexpr uint32_t kServerRanks = 16;  // What the arguments have room for.
constexpr uint64_t kSmallWindowBytes = 36 * kMiB;
constexpr uint64_t kFlagAreaBytes = 4 * kMiB;

Choice ChooseOnServer(const Request& request);

}  // namespace launch
