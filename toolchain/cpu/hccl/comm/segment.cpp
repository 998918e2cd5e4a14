#include "hccl/comm/segment.h"

#include <sys/mman.h>
#include <sys/shm.h>

#include "hccl/base/error.h"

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
      partBytes_(kSlotBytes + 2 * ranks * kChannelEndBytes + kFlagBytes + bufferBytes) {
  const uint64_t bytes = kMiB + ranks * partBytes_;
  id_ = id == kNew ? shmget(IPC_PRIVATE, bytes, IPC_CREAT | SHM_NORESERVE | 0600) : id;
  void* start = id_ < 0 ? MAP_FAILED : shmat(id_, nullptr, 0);
  const int error = errno;
  if (id == kNew && id_ >= 0) shmctl(id_, IPC_RMID, nullptr);
  if (start == MAP_FAILED) {
    errno = error;
    ThrowSystemError(HCCL_E_MEMORY,
                     Format("cannot reserve %lu MiB of shared memory, a size that HCCL_BUFFSIZE "
                            "lowers and that `ipcs -l` and `ulimit -v` limit",
                            bytes / kMiB));
  }
  start_ = static_cast<uint8_t*>(start);
  if (shmid_ds status; shmctl(id_, IPC_STAT, &status) == 0) {
    madvise(start, status.shm_segsz, MADV_DONTFORK);  // A child would keep it alive.
    madvise(start, status.shm_segsz, MADV_DONTDUMP);
  }
}

Segment::~Segment() { shmdt(start_); }

Areas Segment::AreasOf(uint32_t rank) const {
  const uint8_t* buffer = PartOf(rank + 1) - bufferBytes_;
  return {Range::At(buffer - kFlagBytes, kFlagBytes), Range::At(buffer, bufferBytes_)};
}

Areas Segment::ChannelEnd(uint32_t rank, uint32_t peer, bool receives) const {
  const uint8_t* flags = PartOf(rank) + kSlotBytes + (2 * peer + receives) * kChannelEndBytes;
  return {Range::At(flags, kChannelFlagBytes),
          Range::At(flags + kChannelFlagBytes, kChannelBufferBytes)};
}

}  // namespace hccl_cpu
