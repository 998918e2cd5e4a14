// TPipe, and the buffers and queues that it carves out of the local buffer.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensor.h"
#include "cpu_model/vector_instructions.h"

namespace cpu_model {

constexpr uint32_t WholeUnits(uint32_t bytes) { return (bytes + 31) / 32 * 32; }

constexpr Event HandOver(AscendC::TPosition from, AscendC::TPosition to) {
  if (from == AscendC::TPosition::GM) return {Pipe::kLoad, Pipe::kVector};
  return {to == AscendC::TPosition::GM ? Pipe::kVector : Pipe::kLoad, Pipe::kStore};
}

}  // namespace cpu_model

namespace AscendC {

// The device's record of a buffer, which a kernel's own pool hands on. The model needs none.
using TBufHandle = uint8_t*;

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
  static_assert(kPosition <= TPosition::VECCALC, "cube cores are not modelled");

 public:
  template <typename T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(local_);
  }

  template <typename T>
  LocalTensor<T> Get(uint32_t count) {
    return GetWithOffset<T>(count, 0);
  }

  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) {
    LocalTensor<T> tensor = Get<uint8_t>()[byteOffset].template ReinterpretCast<T>();
    tensor.SetSize(cpu_model::WholeUnits(count * sizeof(T)) / sizeof(T));
    return tensor;
  }

  // It can stand in for a queue, but then orders nothing.
  template <typename T>
  LocalTensor<T> AllocTensor() {
    return Get<T>();
  }
  template <typename T>
  void EnQue(const LocalTensor<T>&) {}
  template <typename T>
  LocalTensor<T> DeQue() {
    return Get<T>();
  }
  template <typename T>
  void FreeTensor(LocalTensor<T>&) {}

  // For pools.
  void InitStartBufHandle(TBufHandle, uint8_t /*buffers*/, uint32_t /*bytes*/) {}
  void InitBufHandle(const void* /*pool*/, uint32_t /*index*/, TBufHandle, uint32_t offset,
                     uint32_t bytes) {
    local_ = {offset, bytes};
  }

 private:
  friend class TPipe;
  cpu_model::Local local_{};
};

// A queue of depth 0 works in place: its calls take the tensor, and return none.
template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kOptions = 0>
class TQueBind {
  static_assert(kFrom <= TPosition::VECCALC && kTo <= TPosition::VECCALC,
                "cube cores are not modelled");

 public:
  template <typename T>
  LocalTensor<T> AllocTensor(Site site = Site::Here()) {
    static_assert(kDepth > 0, "at depth 0, AllocTensor takes the tensor");
    return LocalTensor<T>(cpu_model::AcquireBuffer(queue_, cpu_model::kTensorsAtPosition, site));
  }

  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, Site site = Site::Here()) {
    static_assert(kDepth == 0, "only at depth 0 does AllocTensor take the tensor");
    tensor = LocalTensor<T>(cpu_model::AcquireBuffer(queue_, cpu_model::kTensorsAtPosition, site));
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site::Here()) {
    cpu_model::Enqueue(queue_, tensor.Operand(), cpu_model::HandOver(kFrom, kTo), site);
    return true;
  }

  // With these positions in place of the queue's own.
  template <TPosition kSource, TPosition kTarget, typename T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site::Here()) {
    cpu_model::Enqueue(queue_, tensor.Operand(), cpu_model::HandOver(kSource, kTarget), site);
    return true;
  }

  template <typename T>
  LocalTensor<T> DeQue(Site site = Site::Here()) {
    static_assert(kDepth > 0, "at depth 0, DeQue takes the tensor");
    return LocalTensor<T>(cpu_model::Dequeue(queue_, nullptr, site));
  }

  template <TPosition kSource, TPosition kTarget, typename T>
  LocalTensor<T> DeQue(Site site = Site::Here()) {
    return DeQue<T>(site);
  }

  template <typename T>
  void DeQue(LocalTensor<T>& tensor, Site site = Site::Here()) {
    static_assert(kDepth == 0, "only at depth 0 does DeQue take the tensor");
    const cpu_model::Local buffer = tensor.Operand();
    cpu_model::Dequeue(queue_, &buffer, site);
  }

  template <typename T>
  void FreeTensor(LocalTensor<T>& tensor, Site site = Site::Here()) {
    cpu_model::ReleaseBuffer(queue_, tensor.Operand(), site);
  }

  void FreeAllEvent(Site site = Site::Here()) { cpu_model::AwaitFreeBuffers(queue_, site); }

  int32_t GetTensorCountInQue(Site site = Site::Here()) {
    return cpu_model::InspectQueue(queue_, site).queued;
  }
  bool HasTensorInQue(Site site = Site::Here()) { return GetTensorCountInQue(site) > 0; }
  bool VacantInQue(Site site = Site::Here()) { return GetTensorCountInQue(site) < kDepth; }
  bool HasIdleBuffer(Site site = Site::Here()) {
    return cpu_model::InspectQueue(queue_, site).free > 0;
  }

  // For pools.
  void InitStartBufHandle(TBufHandle, uint8_t buffers, uint32_t /*bytes*/) { buffers_ = buffers; }
  void InitBufHandle(const void* pool, uint32_t index, TBufHandle, uint32_t offset, uint32_t bytes,
                     Site site = Site::Here()) {
    if (index == 0) Create(buffers_, pool, site);
    cpu_model::AddQueueBuffer(queue_, {offset, bytes});
  }

 private:
  friend class TPipe;

  void Create(uint32_t buffers, const void* pool, Site site) {
    queue_ = cpu_model::CreateQueue(
        {cpu_model::HandOver(kFrom, kTo), kDepth, cpu_model::kQueueEventIds}, buffers, pool, site);
  }

  uint32_t queue_ = ~0u;
  uint32_t buffers_ = 0;
};

template <TPosition kPosition, int32_t kDepth, auto kOptions = 0>
class TQue : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                             kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth,
                             kOptions> {};

// The state is the core's, since only one TPipe may exist at a time.
class TPipe {
 public:
  explicit TPipe(Site site = Site::Here()) {
    cpu_model::OpenPipe(this, site);
    cpu_model::ResetMaskAndMode();
  }
  ~TPipe() { cpu_model::ClosePipe(this); }
  TPipe(const TPipe&) = delete;

  // This waits only for the queues' free buffers. The 950's locks do more, taken here as a drain.
  void Reset(Site site = Site::Here()) {
    cpu_model::ResetPipe(site);
    if (cpu_model::kSinceC310) cpu_model::DrainAllPipes(site);
  }

  void Destroy() { cpu_model::ClosePipe(this); }

  template <TPosition kPosition>
  bool InitBuffer(TBuf<kPosition>& buffer, uint32_t bytes, Site site = Site::Here()) {
    buffer.local_ = cpu_model::AllocateBuffer(bytes, site);
    return true;
  }

  template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kOptions>
  bool InitBuffer(TQueBind<kFrom, kTo, kDepth, kOptions>& queue, uint8_t buffers, uint32_t bytes,
                  Site site = Site::Here()) {
    queue.Create(buffers, nullptr, site);
    cpu_model::AllocateQueueBuffers(queue.queue_, buffers, bytes, site);
    return true;
  }

  template <typename Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, Site site = Site::Here()) {
    pool.space = {cpu_model::AllocatePool(bytes, site)};
    return true;
  }

  // The two pools take turns with the same memory.
  template <typename Pool, typename Other>
  bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared, Site site = Site::Here()) {
    pool.space = shared.space.Share(bytes, site);
    return true;
  }

  TEventID FetchEventID(HardEvent event) {
    return cpu_model::FreeEventId(cpu_model::EventOf(event));
  }

  template <HardEvent kEvent>
  TEventID FetchEventID() {
    return FetchEventID(kEvent);
  }

  template <HardEvent kEvent>
  TEventID AllocEventID() {
    const TEventID id = FetchEventID(kEvent);
    cpu_model::ReserveEventId(cpu_model::EventOf(kEvent), id);
    return id;
  }

  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id) {
    cpu_model::ReleaseEventId(cpu_model::EventOf(kEvent), id);
  }
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(cpu_model::CurrentPipe());
}
