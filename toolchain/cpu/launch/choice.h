// What a host decides for a call before it launches anything. The verifier's plans ask for it.
#pragma once

#include <cstdint>

namespace launch {

enum class Window : uint32_t { kSmall, kLarge, kScratch, kInput };

// How a kernel reaches its peers.
enum class Route : uint32_t {
  kDirect,       // By the addresses in its arguments, or in its control buffer.
  kPeerTable,    // By a table in global memory, across 910_93 servers.
  kStages,       // Across 910B servers, by the host's own transfers.
  kSmallStages,  // The same, in the all-reduce for small arrays.
  kNetworkCard,  // Across 910B servers, by posting RDMA writes.
};

struct Choice {
  Route route = Route::kDirect;
  Window window = Window::kLarge;
  uint64_t windowBytes = 0;  // 0 for an input window, whose size differs between ranks.
  uint32_t blocks = 1;

  // The host launches the entry only with this core limit and HCCL_BUFFSIZE, or more.
  uint32_t leastCores = 1;
  uint64_t leastBufferBytes = 0;
  const char* refusal = nullptr;  // Why it does not launch the entry even then.

  void RefuseIf(bool condition, const char* reason) {
    if (condition && !refusal) refusal = reason;
  }
};

}  // namespace launch
