// What the parts of the C interface share.
#pragma once

#include <deque>
#include <exception>
#include <vector>

#include "launch/call.h"
#include "verifier/cluster.h"

#pragma GCC visibility push(default)
extern "C" {
#include "verifier/api.h"
}
#pragma GCC visibility pop

struct HcclSimCluster : verifier::Cluster {
  using Cluster::Cluster;

  // What the last call gave by pointer.
  std::vector<cpu_model::Finding> findings;
  std::vector<HcclSimFinding> findingItems;
  std::deque<std::vector<HcclSimInstruction>> instructionItems;
  std::deque<std::vector<HcclSimFrame>> frameItems;
  std::vector<HcclSimLink> links;
  std::vector<HcclSimDelay> delays;
  std::vector<HcclSimSpan> spans;
};

namespace verifier {

// Gives null, or the message of the exception, which must not reach a caller in C.
template <typename Action>
const char* Attempt(Action action) {
  static std::string failure;
  try {
    action();
    return nullptr;
  } catch (const std::exception& error) {
    failure = error.what();
    return failure.c_str();
  }
}

}  // namespace verifier
