#include "hccl/base/shared_memory.h"

#include <sys/mman.h>
#include <sys/shm.h>

#include "hccl/base/error.h"

namespace hccl_cpu {

SharedMemory::SharedMemory(int id, uint64_t bytes)
    : id_(id == kNew ? shmget(IPC_PRIVATE, bytes, IPC_CREAT | SHM_NORESERVE | 0600) : id) {
  void* start = id_ < 0 ? MAP_FAILED : shmat(id_, nullptr, 0);
  const int error = errno;
  if (id == kNew && id_ >= 0) shmctl(id_, IPC_RMID, nullptr);
  if (start == MAP_FAILED) {
    errno = error;
    ThrowSystemError(HCCL_E_MEMORY,
                     Format("cannot reserve %lu MiB of shared memory, a size that HCCL_BUFFSIZE "
                            "lowers and that `ipcs -l` and `ulimit -v` limit",
                            bytes >> 20));
  }
  start_ = static_cast<uint8_t*>(start);
  if (shmid_ds status; shmctl(id_, IPC_STAT, &status) == 0) {
    madvise(start, status.shm_segsz, MADV_DONTFORK);  // A child would keep it alive.
    madvise(start, status.shm_segsz, MADV_DONTDUMP);
  }
}

SharedMemory::~SharedMemory() { shmdt(start_); }

void SharedMemory::MapOver(void* pages) const {
  if (shmat(id_, pages, SHM_REMAP) != pages) ThrowSystemError(HCCL_E_MEMORY, "cannot share memory");
}

}  // namespace hccl_cpu
