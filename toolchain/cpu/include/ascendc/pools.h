// Pools, which divide a part of the local buffer again and again, and what nothing has taken of it.
#pragma once

#include "ascendc/buffers.h"
#include "ascendc/copy.h"
#include "ascendc/vector.h"

namespace cpu_model {

struct PoolSpace {
  Local Take(uint32_t bytes, Site site) {
    const Local part{whole.offset + used, WholeUnits(bytes)};
    used += part.bytes;
    if (used > whole.bytes) Refuse("local-overflow", "the buffers take more than their pool", site);
    return part;
  }

  PoolSpace Share(uint32_t bytes, Site site) const { return {PoolSpace{whole}.Take(bytes, site)}; }

  // This waits only for the free buffers of the pool's queues. The 950 waits for all pipes.
  void Reset(const void* pool, Site site) {
    CloseQueuesOf(pool, site);
    if (kSinceC310) DrainAllPipes(site);
    used = buffers = 0;
  }

  Local whole{};
  uint32_t used = 0;
  uint8_t buffers = 0;
};

}  // namespace cpu_model

// What a class needs to serve as a pool.
#define EXTERN_IMPL_BUFPOOL(Pool, position, mostBuffers)                                       \
 public:                                                                                       \
  ~Pool() { Reset(); }                                                                         \
  void Init() { space = {}; }                                                                  \
  void Reset(AscendC::Site site = AscendC::Site::Here()) { space.Reset(this, site); }          \
  AscendC::TBufHandle GetBufHandle(uint8_t) { return &space.buffers; }                         \
  uint32_t GetCurAddr() const { return space.whole.offset + space.used; }                      \
  void SetCurAddr(uint32_t offset, AscendC::Site site = AscendC::Site::Here()) {               \
    space.used = 0;                                                                            \
    space.Take(offset - space.whole.offset, site);                                             \
  }                                                                                            \
  uint8_t GetCurBufSize() const { return space.buffers; }                                      \
  void SetCurBufSize(uint8_t buffers, AscendC::Site site = AscendC::Site::Here()) {            \
    if (buffers > (mostBuffers)) {                                                             \
      cpu_model::Refuse("local-overflow", "the pool has more buffers than it declares", site); \
    }                                                                                          \
    space.buffers = buffers;                                                                   \
  }                                                                                            \
  static_assert((position) <= AscendC::TPosition::VECCALC, "cube cores are not modelled");     \
  cpu_model::PoolSpace space

namespace AscendC {

template <TPosition kPosition, uint32_t kMostBuffers = 4>
class TBufPool {
  EXTERN_IMPL_BUFPOOL(TBufPool, kPosition, kMostBuffers);

  template <TPosition kOwn>
  bool InitBuffer(TBuf<kOwn>& buffer, uint32_t bytes, Site site = Site::Here()) {
    SetCurBufSize(space.buffers + 1, site);
    const cpu_model::Local part = space.Take(bytes, site);
    buffer.InitBufHandle(this, 0, nullptr, part.offset, part.bytes);
    return true;
  }

  template <typename Queue>
  bool InitBuffer(Queue& queue, uint8_t buffers, uint32_t bytes, Site site = Site::Here()) {
    SetCurBufSize(space.buffers + buffers, site);
    queue.InitStartBufHandle(nullptr, buffers, bytes);
    for (uint8_t i = 0; i < buffers; ++i) {
      const cpu_model::Local part = space.Take(bytes, site);
      queue.InitBufHandle(this, i, nullptr, part.offset, part.bytes, site);
    }
    return true;
  }

  template <typename Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, Site site = Site::Here()) {
    pool.space = {space.Take(bytes, site)};
    return true;
  }

  template <typename Pool, typename Other>
  bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared, Site site = Site::Here()) {
    pool.space = shared.space.Share(bytes, site);
    return true;
  }
};

// All that no buffer has taken.
template <typename T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor = LocalTensor<T>(cpu_model::UnallocatedBuffer());
  return true;
}

// It fills global memory from there, and leaves its copies running.
template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint64_t count, T value = T(0),
                Site site = Site::Here()) {
  CPU_MODEL_BEGIN(InitOutput, T);
  const LocalTensor<T> free(cpu_model::UnallocatedBuffer());
  const uint64_t most = 255 * 32 / sizeof(T), each = free.GetSize() < most ? free.GetSize() : most;
  if (each == 0)
    cpu_model::Refuse("local-overflow", "this call needs some local buffer free", site);
  Duplicate(free, value, each, site);
  const TEventID id = GetTPipePtr()->FetchEventID(HardEvent::V_MTE3);
  SetFlag<HardEvent::V_MTE3>(id, site);
  WaitFlag<HardEvent::V_MTE3>(id, site);
  for (uint64_t done = 0; done < count; done += each) {
    const uint32_t bytes = (count - done < each ? count - done : each) * sizeof(T);
    DataCopyPad(dst[done], free, DataCopyExtParams{1, bytes, 0, 0, 0}, site);
  }
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, T value,
                      Site site = Site::Here()) {
  CPU_MODEL_BEGIN(InitGlobalMemory, T);
  InitOutput(dst, count, value, site);
  PipeBarrier<PIPE_MTE3>(site);
}

}  // namespace AscendC
