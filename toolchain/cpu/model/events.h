// A core's event flags: one bit for each id and pair of pipes.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "model/pipes.h"

namespace cpu_model {

class Events {
 public:
  explicit Events(Pipes& pipes) : pipes_(pipes) {}

  void Set(Event event, int32_t id, const Act& act) {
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

  int32_t FirstUnreserved(Event event) const {
    int32_t id = 0;
    while (reserved_.count(KeyOf(event, id))) ++id;
    return id;
  }
  void Reserve(Event event, int32_t id) { reserved_.insert(KeyOf(event, id)); }
  void Release(Event event, int32_t id) { reserved_.erase(KeyOf(event, id)); }

 private:
  using Key = std::tuple<Pipe, Pipe, int32_t>;
  struct Signal {
    Clock finished;
    Act act;
  };

  static Key KeyOf(Event event, int32_t id) { return {event.from, event.to, id}; }
  static std::string Name(const Key& key) {
    const auto [from, to, id] = key;
    return std::string("event ") + NameOf(from) + "_" + NameOf(to) + " " + std::to_string(id);
  }

  Pipes& pipes_;
  std::map<Key, Signal> signals_;
  std::set<Key> reserved_;
};

}  // namespace cpu_model
