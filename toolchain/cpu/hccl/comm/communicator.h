// One rank's communicator.
#pragma once

#include <memory>
#include <mutex>

#include "hccl/comm/launcher.h"
#include "hccl/comm/membership.h"
#include "hccl/comm/resources.h"
#include "hccl/comm/topology.h"
#include "hccl/runtime/stream.h"

namespace hccl_cpu {

// Throws unless a communicator on this chip can have that rank and size.
void CheckRank(uint32_t rank, uint64_t ranks);

class Communicator : public std::enable_shared_from_this<Communicator> {
 public:
  // Joins the ranks that come with the same key, without waiting for them.
  Communicator(const std::string& key, uint32_t rank, int32_t device, Topology topology,
               const Settings& settings);

  // Gives it a handle, by which the program knows it until it is destroyed.
  HcclComm Publish();
  void Destroy();

  // Throws if the device has a communicator that forbids this one. One process may play several
  // servers, and ranks of one communicator on one device get a better message later.
  static void CheckIsNew(const std::string& key, uint32_t rank, const Place& place,
                         const Settings& settings, bool isFromTable);
  // Throws HCCL_E_PTR for null, and HCCL_E_PARA for a handle that is not a living communicator's.
  static std::shared_ptr<Communicator> Of(HcclComm handle);
  // Among those of the current device. Throws HCCL_E_PARA if there is none.
  static HcclComm Named(const std::string& name);

  void AwaitAllRanks();
  // For one from a rank table. Throws if another job that is not told apart has this rank.
  void ClaimRank();
  // Gives such a job a moment to show itself, if there is a sign of one, and then throws too.
  void AwaitRival() const;
  // `members` are ranks of this one, and the new rank `subRank` is this one.
  std::shared_ptr<Communicator> Split(const std::vector<uint32_t>& members, uint32_t subRank,
                                      uint64_t id, const HcclCommConfig* config);

  const Topology& Places() const { return topology_; }
  // Of twice HCCL_BUFFSIZE. The windows are at its start.
  Range OwnBuffer() const { return member.Shared().BufferOf(rank).range; }
  std::optional<Error> Failure() const { return member.FateOf(rank); }

  // Work on one communicator runs in the order of the calls, whichever streams they name.
  void Enqueue(Stream& stream, const char* function, Stream::Task work);

  // These are for such work.
  Launcher& ForAllRanks() { return launcher_; }
  // For a communicator of two, in which the sender is rank 0.
  Launcher& ForChannel(uint32_t peer, bool receives);

  const uint32_t rank;
  const uint32_t ranks;
  const int32_t device;
  const Settings settings;
  Membership member;
  Resources resources{member, device};
  // Calls with a count of 0 since the last message to each peer, and from it.
  std::atomic<uint32_t> emptyMessages[kMostRanks][2] = {};

 private:
  static void EndPart(Communicator* part, const std::shared_ptr<Communicator>& parent);
  void TakeTurn(uint64_t turn, const char* function, Stream& stream, const Stream::Task& work);

  const std::string key_;
  HcclComm handle_ = nullptr;
  bool isPart_ = false;
  std::optional<Rendezvous> claim_;
  Topology topology_;
  Launcher launcher_;
  std::unique_ptr<Launcher> channels_[kMostRanks][2];
  std::mutex mutex_;
  std::vector<std::string> splits_;
  std::mutex partsMutex_;
  std::vector<std::unique_ptr<Communicator>> abandonedParts_;
  uint64_t turnsGiven_ = 0;
  std::atomic<uint64_t> turnsTaken_{0};
  EventCount turnOver_;
};

}  // namespace hccl_cpu
