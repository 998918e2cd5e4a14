// The host of any chip: turns one rank's part in a call into launches.
#pragma once

#include "launch/mesh_host.h"
#include "launch/server_host.h"

namespace launch {

// It needs no buffers, so `call.ranks` may be null.
inline Choice Choose(const Request& request) {
  Choice choice = request.IsOnMesh() ? ChooseOnMesh(request) : ChooseOnServer(request);
  choice.RefuseIf(choice.leastCores > request.config.chip.cores, "the chip has too few cores");
  return choice;
}

class Host {
 public:
  explicit Host(CommMemory& memory) : server(memory), mesh_(memory) {}

  // Also for a call that `Choose` refuses, if the layout can express it: the library makes such.
  std::vector<cpu_model::Launch> Launches(const Request& request) {
    return request.IsOnMesh() ? mesh_.Launches(request) : server.Launches(request);
  }

  ServerHost server;

 private:
  MeshHost mesh_;
};

}  // namespace launch
