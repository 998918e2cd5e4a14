// What a collective of the user's own takes from a communicator: memory that lasts as long as that
// does, and channels, which open its peers' memory to its kernels.
#pragma once

#include <hccl/hccl_res.h>

#include "hccl/comm/membership.h"

namespace hccl_cpu {

class Resources {
 public:
  // A channel to a peer. The first memory is the peer's buffer, and the rest what it has offered.
  struct PeerMemory {
    std::vector<CommMem> memories;
    std::vector<char*> tags;
    uint64_t imported = 0;  // Of the peer's registrations, one bit each.
  };

  Resources(const Membership& member, int32_t device) : member_(member), device_(device) {}
  ~Resources();

  Range CreateContext(const std::string& tag, CommEngine engine, uint64_t bytes);
  std::optional<Range> FindContext(const std::string& tag, CommEngine engine);
  void DestroyContext(const std::string& tag, CommEngine engine);

  HcclMemHandle Register(const std::string& tag, const CommMem& memory);
  // Returns once each peer has asked for a channel to this rank too.
  void Connect(const HcclChannelDesc* channels, uint32_t count, double seconds);
  ChannelHandle ChannelTo(uint32_t peer) { return ChannelHandle(&peers_[peer]); }
  PeerMemory& Channel(ChannelHandle handle);

 private:
  void Offer(const HcclChannelDesc& channel);
  void Import(uint32_t peer);
  void AwaitPeer(uint32_t peer, FunctionRef<bool> isReady, double seconds) const;

  const Membership& member_;
  const int32_t device_;
  std::mutex mutex_;
  std::map<std::pair<std::string, CommEngine>, Buffer> contexts_;
  std::vector<Buffer> registered_;
  PeerMemory peers_[kMostRanks];
  std::vector<std::shared_ptr<Allocation>> attached_;  // From other processes.
};

}  // namespace hccl_cpu
