// A core's event flags: one bit for each id and pair of pipes.
#pragma once

#include <array>
#include <map>
#include <tuple>

#include "model/pipes.h"

namespace cpu_model {

class Events {
 public:
  explicit Events(Pipes& pipes) : pipes_(pipes) {}

  void Set(Event event, int32_t id, const Act& act) {
    if (PoolOf(event).lent >> id & 1) {
      Fail("event-set-twice", "a queue has set " + Name(KeyOf(event, id)) + kTakeIdsFromThePipe);
    }
    const auto [signal, isNew] =
        signals_.try_emplace(KeyOf(event, id), Signal{pipes_.Finish(event.from), act});
    if (!isNew) Fail("event-set-twice", Name(signal->first) + " is still set", signal->second.act);
  }

  void Wait(Event event, int32_t id) {
    const auto signal = signals_.find(KeyOf(event, id));
    if (signal == signals_.end()) Fail("event-never-set", "nothing set " + Name(KeyOf(event, id)));
    pipes_.Await(event.to, signal->second.finished);
    signals_.erase(signal);
  }

  void CheckNoneIsLeft() const {
    for (const auto& [key, signal] : signals_) {
      FailAt("event-left-over", Name(key) + " is still set when the block ends", signal.act);
    }
  }

  int32_t FirstUnreserved(Event event) { return __builtin_ctzll(~PoolOf(event).reserved); }
  void Reserve(Event event, int32_t id) { PoolOf(event).reserved |= BitOf(id); }
  void Release(Event event, int32_t id) { PoolOf(event).reserved &= ~BitOf(id); }
  void ReleaseAll() { pools_ = {}; }

  // A queue keeps one of `ids` set while a buffer passes between its pipes.
  int32_t Lend(Event event, int32_t ids) {
    const int32_t id = FirstUnreserved(event);
    if (id >= ids) {
      Fail("queue-misuse",
           "the queue needs " + Name(KeyOf(event, id)) +
               ", which this architecture lacks; use fewer buffers or FreeAllEvent");
    }
    if (const auto signal = signals_.find(KeyOf(event, id)); signal != signals_.end()) {
      Fail("event-set-twice", "the queue sets " + Name(signal->first) + kTakeIdsFromThePipe,
           signal->second.act);
    }
    Reserve(event, id);
    PoolOf(event).lent |= BitOf(id);
    return id;
  }

  void TakeBack(Event event, int32_t id) {
    Release(event, id);
    PoolOf(event).lent &= ~BitOf(id);
  }

 private:
  using Key = std::tuple<Pipe, Pipe, int32_t>;
  // A bit for each id.
  struct Pool {
    uint64_t reserved;
    uint64_t lent;
  };
  struct Signal {
    Clock finished;
    Act act;
  };

  static constexpr const char* kTakeIdsFromThePipe = " too; reserve your id with AllocEventID";

  static uint64_t BitOf(int32_t id) { return uint64_t{1} << (id & 31); }
  Pool& PoolOf(Event event) { return pools_[Index(event.from)][Index(event.to)]; }
  static Key KeyOf(Event event, int32_t id) { return {event.from, event.to, id}; }
  static std::string Name(const Key& key) {
    const auto [from, to, id] = key;
    return std::string("event ") + NameOf(from) + "_" + NameOf(to) + " " + std::to_string(id);
  }

  Pipes& pipes_;
  std::map<Key, Signal> signals_;
  std::array<std::array<Pool, kPipes>, kPipes> pools_{};
};

}  // namespace cpu_model
