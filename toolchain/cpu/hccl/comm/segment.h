// The memory that the ranks of a communicator share.
#pragma once

#include <atomic>

#include "hccl/base/event_count.h"
#include "hccl/base/shared_memory.h"
#include "hccl/comm/call_record.h"
#include "hccl/runtime/memory.h"

namespace hccl_cpu {

constexpr uint64_t kMiB = 1 << 20;

// Written by one rank, and read by the others once a field beside it says so.
class SharedText {
 public:
  void Set(const std::string& text) { bytes_[text.copy(bytes_, sizeof(bytes_) - 1)] = '\0'; }
  const char* Get() const { return bytes_; }

 private:
  char bytes_[1024];
};

// A rank's calls of one kind. No peer is more than one call ahead, so two records are enough.
struct alignas(64) Port {
  void Post(const CallRecord& call) {
    CallRecord& place = calls[(posted + 1) % 2];
    if (!(place == call)) place = call;  // In a loop, it can stay in the peers' caches.
    ++posted;
  }
  const CallRecord& Call(uint64_t number) const { return calls[number % 2]; }

  CallRecord calls[2];
  alignas(64) std::atomic<uint64_t> posted;
  alignas(64) std::atomic<uint64_t> finished;
};

constexpr uint32_t kMostRegistrations = 64;

// Memory that a rank has registered, for its channels.
struct Registration {
  char tag[256];
  Range range;  // In its own process.
  // For other processes.
  int sharedId;
  uint64_t offset;
};

// What a rank has opened to one peer.
struct ChannelOffer {
  std::atomic<uint64_t> registrations;  // One bit each.
  std::atomic<uint32_t> version;        // 0 until it asks for the channel.
};

enum class Presence : uint32_t { kAwaited, kJoined, kLeft };

// What its peers can see of a rank.
struct RankSlot {
  // After any write that the rank may be waiting for.
  void Wake() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (maySleep) wakeups.Notify();
  }

  std::atomic<bool> maySleep;  // Otherwise it keeps looking, and peers can spare their writes here.
  EventCount wakeups;
  alignas(64) std::atomic<Presence> presence;
  int32_t device;
  pid_t process;
  std::atomic<int> failureCode;
  SharedText failure;

  // While it has nothing to do: 1 more than its count of wakeups, whom it waits for, and in what.
  std::atomic<uint64_t> stalledAt;
  std::atomic<Ranks> awaited;
  SharedText stalledCall;

  Port collectives;
  CallLists lists[2];  // Of the calls in that port.
  Port sends[kMostRanks];
  Port receives[kMostRanks];

  Registration registrations[kMostRegistrations];
  ChannelOffer offers[kMostRanks];
};

struct SegmentHeader {
  uint64_t identity;  // Random.
  SharedText terms;   // What all ranks must ask for, since the layout depends on it.
  EventCount arrivals;
  std::atomic<uint32_t> joined;
  std::atomic<bool> isRefused;
  SharedText refusal;
};

// What kernels need of a rank, in the communicator or at one end of a channel between two ranks.
struct Areas {
  Range flags;
  Range buffer;
};

// The ranks of one process have one of these, so that the checks see one address for each byte.
class Segment {
 public:
  static std::shared_ptr<Segment> Attach(int id, uint32_t ranks, uint64_t bufferBytes);
  ~Segment();

  int Id() const { return memory_->Id(); }
  SegmentHeader& Header() const { return *reinterpret_cast<SegmentHeader*>(memory_->Start()); }
  RankSlot& SlotOf(uint32_t rank) const { return *reinterpret_cast<RankSlot*>(PartOf(rank)); }
  Areas AreasOf(uint32_t rank) const;
  Areas ChannelEnd(uint32_t rank, uint32_t peer, bool receives) const;
  // The buffer as device memory, which the program may use from now on.
  Allocation& BufferOf(uint32_t rank);

  // What came before a call on any rank of this process comes before its end on all of them.
  void Enter(const VectorClock& clock);
  void Leave(VectorClock& clock);

  // The rank whose part holds the address; kMostRanks if it is outside.
  uint32_t OwnerOf(uint64_t address) const {
    const uint64_t offset = address - uint64_t(PartOf(0));
    return offset < ranks_ * partBytes_ ? offset / partBytes_ : kMostRanks;
  }

 private:
  Segment(int id, uint32_t ranks, uint64_t bufferBytes);
  uint8_t* PartOf(uint32_t rank) const { return memory_->Start() + kMiB + rank * partBytes_; }

  const uint32_t ranks_;
  const uint64_t bufferBytes_;
  const uint64_t partBytes_;
  const std::shared_ptr<SharedMemory> memory_;
  std::mutex mutex_;
  std::shared_ptr<Allocation> buffers_[kMostRanks];
  VectorClock entered_;
};

}  // namespace hccl_cpu
