// The host of any chip: turns one rank's part in a call into launches.
#pragma once

#include "launch/mesh_host.h"
#include "launch/server_host.h"

namespace launch {

class Host {
 public:
  explicit Host(CommMemory& memory) : server(memory), mesh_(memory) {}

  std::vector<cpu_model::Launch> Launches(const Request& request) {
    const bool isMesh =
        request.layout == Layout::kMesh || request.layout == Layout::kSuperkernelMesh;
    return isMesh ? mesh_.Launches(request) : server.Launches(request);
  }

  ServerHost server;

 private:
  MeshHost mesh_;
};

}  // namespace launch
