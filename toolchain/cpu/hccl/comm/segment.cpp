#include "hccl/comm/segment.h"

#include <unistd.h>

#include <list>

namespace hccl_cpu {
namespace {

// A rank's part holds its slot, its channel ends, its flags and its buffer.
constexpr uint64_t kSlotBytes = kMiB;
constexpr uint64_t kChannelFlagBytes = 4 * kMiB;
constexpr uint64_t kChannelBufferBytes = 2 * kMiB;
constexpr uint64_t kChannelEndBytes = kChannelFlagBytes + kChannelBufferBytes;
constexpr uint64_t kFlagBytes = 8 * kMiB;  // Those of op mode, then those of graph mode.

static_assert(sizeof(RankSlot) <= kSlotBytes && sizeof(SegmentHeader) <= kMiB);

}  // namespace

Segment::Segment(int id, uint32_t ranks, uint64_t bufferBytes)
    : ranks_(ranks),
      bufferBytes_(bufferBytes),
      partBytes_(kSlotBytes + 2 * ranks * kChannelEndBytes + kFlagBytes + bufferBytes),
      memory_(std::make_shared<SharedMemory>(id, kMiB + ranks * partBytes_)) {}

// A forked child inherits this list, but not the memory.
std::shared_ptr<Segment> Segment::Attach(int id, uint32_t ranks, uint64_t bufferBytes) {
  static std::mutex mutex;
  static auto& attached = *new std::list<std::pair<pid_t, std::weak_ptr<Segment>>>;
  const std::lock_guard lock(mutex);
  attached.remove_if([](const auto& item) { return item.second.expired(); });
  for (const auto& [process, known] : attached) {
    const std::shared_ptr<Segment> segment = known.lock();
    if (segment && process == getpid() && segment->Id() == id) return segment;
  }
  const std::shared_ptr<Segment> segment(new Segment(id, ranks, bufferBytes));
  attached.emplace_back(getpid(), segment);
  return segment;
}

Segment::~Segment() {
  for (const std::shared_ptr<Allocation>& buffer : buffers_) {
    if (buffer) Unlist(*buffer);
  }
}

Areas Segment::AreasOf(uint32_t rank) const {
  const uint8_t* buffer = PartOf(rank + 1) - bufferBytes_;
  return {Range::At(buffer - kFlagBytes, kFlagBytes), Range::At(buffer, bufferBytes_)};
}

Areas Segment::ChannelEnd(uint32_t rank, uint32_t peer, bool receives) const {
  const uint8_t* flags = PartOf(rank) + kSlotBytes + (2 * peer + receives) * kChannelEndBytes;
  return {Range::At(flags, kChannelFlagBytes),
          Range::At(flags + kChannelFlagBytes, kChannelBufferBytes)};
}

Allocation& Segment::BufferOf(uint32_t rank) {
  const std::lock_guard lock(mutex_);
  if (!buffers_[rank]) {
    buffers_[rank] = Adopt(AreasOf(rank).buffer, SlotOf(rank).device, "HCCL buffer", memory_);
  }
  return *buffers_[rank];
}

void Segment::Enter(const VectorClock& clock) {
  const std::lock_guard lock(mutex_);
  entered_.Join(clock);
  entered_.Set(kHostThroughPeers, std::max(entered_[kHostThroughPeers], clock[kHost]));
  entered_.Set(kHost, 0);
}

void Segment::Leave(VectorClock& clock) {
  const std::lock_guard lock(mutex_);
  clock.Join(entered_);
}

}  // namespace hccl_cpu
