// The memory that the ranks of a communicator share. It starts as zeros, and costs only the pages
// that are touched.
//
// It is a System V segment that is marked for removal at once, so it goes with its last user
// however that ends, and a small /dev/shm does not limit it.
#pragma once

#include <atomic>

#include "hccl/base/event_count.h"
#include "hccl/comm/call_record.h"
#include "isa/memory.h"

namespace hccl_cpu {

using cpu_model::Range;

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
    calls[(posted + 1) % 2] = call;
    ++posted;
  }
  const CallRecord& Call(uint64_t number) const { return calls[number % 2]; }

  std::atomic<uint64_t> posted;
  std::atomic<uint64_t> finished;
  CallRecord calls[2];
};

enum class Presence : uint32_t { kAwaited, kJoined, kLeft };

// What its peers can see of a rank.
struct RankSlot {
  EventCount wakeups;  // Notified after any write that the rank may be waiting for.
  alignas(64) std::atomic<Presence> presence;
  int32_t device;
  std::atomic<int> failureCode;
  SharedText failure;

  // While it has nothing to do: 1 more than its count of wakeups, whom it waits for, and in what.
  std::atomic<uint64_t> stalledAt;
  std::atomic<Ranks> awaited;
  SharedText stalledCall;

  Port collectives;
  Port sends[kMostRanks];
  Port receives[kMostRanks];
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

class Segment {
 public:
  static constexpr int kNew = -1;

  Segment(int id, uint32_t ranks, uint64_t bufferBytes);
  ~Segment();
  Segment(const Segment&) = delete;

  int Id() const { return id_; }
  SegmentHeader& Header() const { return *reinterpret_cast<SegmentHeader*>(start_); }
  RankSlot& SlotOf(uint32_t rank) const { return *reinterpret_cast<RankSlot*>(PartOf(rank)); }
  Areas AreasOf(uint32_t rank) const;
  Areas ChannelEnd(uint32_t rank, uint32_t peer, bool receives) const;

  // The rank whose part holds the address; kMostRanks if it is outside.
  uint32_t OwnerOf(uint64_t address) const {
    const uint64_t offset = address - uint64_t(PartOf(0));
    return offset < ranks_ * partBytes_ ? offset / partBytes_ : kMostRanks;
  }

 private:
  uint8_t* PartOf(uint32_t rank) const { return start_ + kMiB + rank * partBytes_; }

  uint32_t ranks_;
  uint64_t bufferBytes_;
  uint64_t partBytes_;
  int id_;
  uint8_t* start_;
};

}  // namespace hccl_cpu
