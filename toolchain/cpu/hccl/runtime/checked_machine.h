// The process's one checked machine, which a thread of its own drives. It runs the checked launches
// of all devices, and is told the order that the streams have put between them.
#pragma once

#include "hccl/runtime/stream.h"
#include "isa/launch.h"

namespace hccl_cpu {

struct LaunchOrigin {
  const char* name;  // Of the user's kernel, or of the library's function.
  cpu_model::Site site{};
  bool isUsers = false;
  double seconds = kForever;  // For which it may wait without progress.
  Devices partners = 0;       // Those whose kernels it may be waiting for.
};

// For the task that the stream is running.
class CheckedLaunch {
 public:
  CheckedLaunch(cpu_model::Launch launch, const LaunchOrigin& origin, Stream& stream);
  // Stops it, if it is not over.
  ~CheckedLaunch();
  CheckedLaunch(const CheckedLaunch&) = delete;

  // False if the time ran out. Throws if it has a finding.
  bool Await(double seconds);

  struct State;

 private:
  Stream& stream_;
  const std::shared_ptr<State> state_;
};

// For memory whose address may come again in another rank's launch, with no order between the two.
void ForgetAccessesTo(Range range);

}  // namespace hccl_cpu
