// TPipe, and the buffers and queues that it carves out of the local buffer.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensor.h"

namespace AscendC {

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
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
    tensor.SetSize((count * sizeof(T) + 31) / 32 * 32 / sizeof(T));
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

 private:
  friend class TPipe;
  cpu_model::Local local_{};
};

template <TPosition kFrom, TPosition kTo, int32_t kDepth>
class TQueBind {
  static_assert(kDepth > 0, "the CPU model has no in-place queues, of depth 0");

 public:
  template <typename T>
  LocalTensor<T> AllocTensor(Site site = Site::Here()) {
    return LocalTensor<T>(cpu_model::AcquireBuffer(queue_, cpu_model::kTensorsAtPosition, site));
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site::Here()) {
    cpu_model::Enqueue(queue_, tensor.Operand(), site);
    return true;
  }

  template <typename T>
  LocalTensor<T> DeQue(Site site = Site::Here()) {
    return LocalTensor<T>(cpu_model::Dequeue(queue_, site));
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

 private:
  friend class TPipe;
  static constexpr HardEvent kHandOver = kFrom == TPosition::GM ? HardEvent::MTE2_V
                                         : kTo == TPosition::GM ? HardEvent::V_MTE3
                                                                : HardEvent::MTE2_MTE3;
  uint32_t queue_ = ~0u;
};

template <TPosition kPosition, int32_t kDepth>
class TQue : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                             kPosition == TPosition::VECIN ? kPosition : TPosition::GM, kDepth> {
  static_assert(kPosition == TPosition::VECIN || kPosition == TPosition::VECOUT,
                "the CPU model has queues only at VECIN and VECOUT");
};

// The state is the core's, since only one TPipe may exist at a time.
class TPipe {
 public:
  explicit TPipe(Site site = Site::Here()) {
    cpu_model::OpenPipe(this, site);
    cpu_model::MaskRegister() = {};
  }
  ~TPipe() { Destroy(); }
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

  template <TPosition kFrom, TPosition kTo, int32_t kDepth>
  bool InitBuffer(TQueBind<kFrom, kTo, kDepth>& queue, uint8_t buffers, uint32_t bytes,
                  Site site = Site::Here()) {
    const cpu_model::QueueKind kind{cpu_model::EventOf(queue.kHandOver), kDepth,
                                    cpu_model::kQueueEventIds};
    queue.queue_ = cpu_model::CreateQueue(kind, buffers, bytes, site);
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
