// Gathers one rank's launches for a call on the 910B or 910_93, and gives each kernel its tag.
//
// Where the tag starts again, hcomm 9.1 launches the sync object to wipe the flags. 9.2 has no such
// object and leaves that to the kernels. In all else that a kernel can see, the two are alike.
#pragma once

#include <vector>

#include "launch/server_launch.h"

namespace launch {

class ServerStream {
 public:
  // `tag` is the rank's next one in the call's mode.
  ServerStream(const Request& request, uint32_t& tag) : request_(request), tag_(tag) {}

  void Add(cpu_model::Launch launch) { launches.push_back(std::move(launch)); }
  void AddKernel(const ServerLaunch& launch);
  // The three steps of `entry`: meet, wipe, meet. They get the flag areas of `peers`.
  void AddClear(const cpu_model::Entry& entry, const ServerLaunch& peers);

  // The tag that the next kernel gets.
  uint32_t TakeTag();

  std::vector<cpu_model::Launch> launches;

 private:
  const Request& request_;
  uint32_t& tag_;
};

}  // namespace launch
