// A core's event flags: one bit for each id and pair of pipes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "isa/clock.h"
#include "isa/finding.h"

namespace cpu_model {

class Core;

class Events {
 public:
  explicit Events(Core& core) : core_(core) {}

  void Set(Event event, int32_t id);
  void Wait(Event event, int32_t id);
  void CheckNoneIsLeft() const;

  int32_t FirstUnreserved(Event event) { return __builtin_ctzll(~PoolOf(event).reserved); }
  void Reserve(Event event, int32_t id) { PoolOf(event).reserved |= BitOf(id); }
  void Release(Event event, int32_t id) { PoolOf(event).reserved &= ~BitOf(id); }
  void ReleaseAll() { pools_ = {}; }

  // A queue keeps one of `ids` set while a buffer passes between its pipes.
  int32_t Lend(Event event, int32_t ids);
  void TakeBack(Event event, int32_t id);

  // The 950's mutexes.
  void Lock(Pipe pipe, uint32_t id);
  void Unlock(Pipe pipe, uint32_t id);
  uint32_t ReserveMutex();
  void ReleaseMutex(uint32_t id) { reservedMutexes_ &= ~BitOf(id); }

 private:
  struct Mutex {
    Clock released;
    std::optional<Instruction> locking;
    Pipe holder;
  };
  // A bit for each id.
  struct Pool {
    uint64_t reserved;
    uint64_t lent;
  };
  struct Signal {
    Event event;
    int32_t id;
    Clock finished;
    Instruction setting;
  };

  static uint64_t BitOf(int32_t id) { return uint64_t{1} << (id & 31); }
  Pool& PoolOf(Event event) { return pools_[Index(event.from)][Index(event.to)]; }
  Mutex& MutexAt(uint32_t id);
  std::vector<Signal>::iterator Find(Event event, int32_t id);

  Core& core_;
  std::vector<Signal> signals_;  // Those that are set.
  std::array<std::array<Pool, kPipes>, kPipes> pools_{};
  std::vector<Mutex> mutexes_;
  uint64_t reservedMutexes_ = 0;
};

}  // namespace cpu_model
