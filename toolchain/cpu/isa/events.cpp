#include "isa/events.h"

#include "isa/core.h"

namespace cpu_model {
namespace {

constexpr const char* kTakeIdsFromThePipe = " too; reserve your id with AllocEventID";

std::string NameOf(Event event, int32_t id) {
  return std::string("event ") + NameOf(event.from) + "_" + NameOf(event.to) + " " +
         std::to_string(id);
}

}  // namespace

// A second signal is kept too, so that its wait is not reported as well.
void Events::Set(Event event, int32_t id) {
  if (PoolOf(event).lent & BitOf(id)) {
    Report("event-set-twice", "a queue has set " + NameOf(event, id) + kTakeIdsFromThePipe);
  }
  if (const auto signal = Find(event, id); signal != signals_.end()) {
    Report("event-set-twice", NameOf(event, id) + " is still set", signal->setting);
  }
  signals_.push_back({event, id, core_.Finish(event.from), core_.current});
}

void Events::Wait(Event event, int32_t id) {
  const auto signal = Find(event, id);
  if (signal == signals_.end()) {
    Report("event-never-set", "nothing set " + NameOf(event, id));
    return core_.Await(event.to, core_.Finish(event.from));  // As its author meant.
  }
  core_.Await(event.to, signal->finished);
  signals_.erase(signal);
}

void Events::CheckNoneIsLeft() const {
  for (const Signal& signal : signals_) {
    ReportAt("event-left-over",
             NameOf(signal.event, signal.id) + " is still set when the block ends", signal.setting);
  }
  for (const Mutex& mutex : mutexes_) {
    if (mutex.locking) ReportAt("mutex-misuse", "the mutex is never unlocked", *mutex.locking);
  }
}

int32_t Events::Lend(Event event, int32_t ids) {
  const int32_t id = FirstUnreserved(event);
  if (id >= ids) {
    Report("queue-misuse",
           "the queue needs " + NameOf(event, id) +
               ", which this architecture lacks; use fewer buffers or FreeAllEvent");
  }
  if (const auto signal = Find(event, id); signal != signals_.end()) {
    Report("event-set-twice", "the queue sets " + NameOf(event, id) + kTakeIdsFromThePipe,
           signal->setting);
  }
  Reserve(event, id);
  PoolOf(event).lent |= BitOf(id);
  return id;
}

void Events::TakeBack(Event event, int32_t id) {
  Release(event, id);
  PoolOf(event).lent &= ~BitOf(id);
}

void Events::Lock(Pipe pipe, uint32_t id) {
  Mutex& mutex = MutexAt(id);
  if (mutex.locking) Report("mutex-misuse", "the mutex is still locked", *mutex.locking);
  core_.Await(pipe, mutex.released);
  mutex.locking = core_.current;
  mutex.holder = pipe;
}

void Events::Unlock(Pipe pipe, uint32_t id) {
  Mutex& mutex = MutexAt(id);
  if (!mutex.locking || mutex.holder != pipe) Report("mutex-misuse", "this pipe has not locked it");
  mutex.released = core_.Finish(pipe);
  mutex.locking.reset();
}

uint32_t Events::ReserveMutex() {
  const uint32_t id = __builtin_ctzll(~reservedMutexes_);
  reservedMutexes_ |= BitOf(id);
  return id;
}

Events::Mutex& Events::MutexAt(uint32_t id) {
  constexpr uint32_t kMutexes = 28;
  if (id >= kMutexes) Fail("unsupported", "a mutex's id is at most 27");
  mutexes_.resize(kMutexes);
  return mutexes_[id];
}

std::vector<Events::Signal>::iterator Events::Find(Event event, int32_t id) {
  return std::find_if(signals_.begin(), signals_.end(), [&](const Signal& signal) {
    return signal.id == id && signal.event.from == event.from && signal.event.to == event.to;
  });
}

}  // namespace cpu_model
