// Barriers and events between the pipes of one core.
#pragma once

#include "ascendc/availability.h"
#include "ascendc/tensor.h"

// In the order of cpu_model::Pipe.
enum pipe_t : uint8_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };

enum event_t : uint8_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

namespace AscendC {

using TEventID = int8_t;

// The source pipe is in the upper four bits.
enum class HardEvent : uint8_t {
  S_V = PIPE_S << 4 | PIPE_V,
  S_MTE2 = PIPE_S << 4 | PIPE_MTE2,
  S_MTE3 = PIPE_S << 4 | PIPE_MTE3,
  V_S = PIPE_V << 4 | PIPE_S,
  V_MTE2 = PIPE_V << 4 | PIPE_MTE2,
  V_MTE3 = PIPE_V << 4 | PIPE_MTE3,
  MTE2_S = PIPE_MTE2 << 4 | PIPE_S,
  MTE2_V = PIPE_MTE2 << 4 | PIPE_V,
  MTE2_MTE3 = PIPE_MTE2 << 4 | PIPE_MTE3,
  MTE3_S = PIPE_MTE3 << 4 | PIPE_S,
  MTE3_V = PIPE_MTE3 << 4 | PIPE_V,
  MTE3_MTE2 = PIPE_MTE3 << 4 | PIPE_MTE2,
};

}  // namespace AscendC

namespace cpu_model {

constexpr Event EventOf(AscendC::HardEvent event) {
  const auto pipes = static_cast<uint8_t>(event);
  return {static_cast<Pipe>(pipes >> 4), static_cast<Pipe>(pipes & 0xf)};
}

}  // namespace cpu_model

inline void set_flag(pipe_t from, pipe_t to, int32_t id,
                     AscendC::Site site = AscendC::Site::Here()) {
  const cpu_model::Event event{static_cast<cpu_model::Pipe>(from),
                               static_cast<cpu_model::Pipe>(to)};
  cpu_model::SetEvent(event, id, cpu_model::kEventIds, site);
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id,
                      AscendC::Site site = AscendC::Site::Here()) {
  const cpu_model::Event event{static_cast<cpu_model::Pipe>(from),
                               static_cast<cpu_model::Pipe>(to)};
  cpu_model::WaitEvent(event, id, cpu_model::kEventIds, site);
}

inline void pipe_barrier(pipe_t pipe, AscendC::Site site = AscendC::Site::Here()) {
  if (pipe == PIPE_S) cpu_model::Refuse("unsupported", "there is no barrier for PIPE_S", site);
  if (pipe == PIPE_ALL) return cpu_model::DrainAllPipes(site);
  cpu_model::DrainPipe(static_cast<cpu_model::Pipe>(pipe), site);
}

namespace AscendC {

template <HardEvent kEvent>
CPU_MODEL_INLINE void SetFlag(int32_t id, Site site = Site::Here()) {
  cpu_model::SetEvent(cpu_model::EventOf(kEvent), id, cpu_model::kEventIds, site);
}

template <HardEvent kEvent>
CPU_MODEL_INLINE void WaitFlag(int32_t id, Site site = Site::Here()) {
  cpu_model::WaitEvent(cpu_model::EventOf(kEvent), id, cpu_model::kEventIds, site);
}

template <pipe_t kPipe>
CPU_MODEL_INLINE void PipeBarrier(Site site = Site::Here()) {
  static_assert(kPipe != PIPE_S, "PipeBarrier<PIPE_S> is not allowed");
  if constexpr (kPipe == PIPE_ALL) {
    cpu_model::DrainAllPipes(site);
  } else {
    cpu_model::DrainPipe(cpu_model::Pipe(kPipe), site);
  }
}

template <pipe_t kFrom, pipe_t kTo>
struct TQueSync {
  void SetFlag(TEventID id, Site site = Site::Here()) { set_flag(kFrom, kTo, id, site); }
  void WaitFlag(TEventID id, Site site = Site::Here()) { wait_flag(kFrom, kTo, id, site); }
};

using MutexID = uint8_t;

// A pipe that locks an id waits for the work that came before its last Unlock.
struct Mutex {
  template <pipe_t kPipe, typename Use = void>
  static void Lock(MutexID id, Site site = Site::Here()) {
    CPU_MODEL_REQUIRE(Mutex, Use);
    static_assert(kPipe != PIPE_ALL, "a Mutex is locked by one pipe");
    cpu_model::LockMutex(cpu_model::Pipe(kPipe), id, site);
  }

  template <pipe_t kPipe>
  static void Unlock(MutexID id, Site site = Site::Here()) {
    cpu_model::UnlockMutex(cpu_model::Pipe(kPipe), id, site);
  }
};

inline MutexID AllocMutexID() { return cpu_model::ReserveMutexId(); }
inline void ReleaseMutexID(MutexID id) { cpu_model::ReleaseMutexId(id); }

}  // namespace AscendC
