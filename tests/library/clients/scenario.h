// A client made of scenarios. Its argument names the one to run, on every rank.
#pragma once

#include <unistd.h>

#include <initializer_list>

#include "ranks.h"

#define CHECK(condition) MUST(!(condition))

// The call must fail with that code, and with a message that has those words.
#define FAILS(expected, words, call)            \
  do {                                          \
    CHECK(int(call) == int(expected));          \
    CHECK(strstr(aclGetRecentErrMsg(), words)); \
  } while (0)

struct Scenario {
  Scenario(const char* name, void (*body)(const Rank*)) : name(name), body(body), next(first) {
    first = this;
  }

  static inline const Scenario* first = nullptr;
  const char* name;
  void (*body)(const Rank*);
  const Scenario* next;
};

#define SCENARIO(name)                                \
  static void name(const Rank* rank);                 \
  static const Scenario scenario_##name(#name, name); \
  static void name([[maybe_unused]] const Rank* rank)

#define ROUTE rank->comm, rank->stream

constexpr HcclDataType kInt32 = HCCL_DATA_TYPE_INT32;
constexpr HcclReduceOp kSum = HCCL_REDUCE_SUM;

inline bool IsOn(const char* chip) { return strstr(aclrtGetSocName(), chip); }

template <typename T>
T* Malloc(size_t count) {
  void* start;
  MUST(aclrtMalloc(&start, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST));
  return static_cast<T*>(start);
}

// Device memory, which the host can touch unchecked. It lasts until the device is reset.
class Ints {
 public:
  Ints(std::initializer_list<uint32_t> values) : Ints(values.size()) {
    memcpy(start_, values.begin(), values.size() * sizeof(uint32_t));
  }
  explicit Ints(size_t count) : start_(Malloc<uint32_t>(count)) {
    memset(start_, 0, count * sizeof(uint32_t));
  }

  operator uint32_t*() const { return start_; }

 private:
  uint32_t* start_;
};

// As a program should, and so as the checks see it.
inline uint32_t Read(const uint32_t* onDevice) {
  uint32_t value;
  MUST(aclrtMemcpy(&value, sizeof(value), onDevice, sizeof(value), ACL_MEMCPY_DEVICE_TO_HOST));
  return value;
}

// The first stream waits for what the second has been given so far.
inline void Follow(aclrtStream follower, aclrtStream leader) {
  aclrtEvent event;
  MUST(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC));
  MUST(aclrtRecordEvent(event, leader));
  MUST(aclrtStreamWaitEvent(follower, event));
  MUST(aclrtDestroyEvent(event));
}

// Holds a stream's work back until it is opened, so that no scenario relies on timing.
struct Gate {
  explicit Gate(aclrtStream held) {
    MUST(aclrtCreateStream(&opener));
    MUST(aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC));
    MUST(aclrtStreamWaitEvent(held, event));
  }
  ~Gate() {
    MUST(aclrtDestroyEvent(event));
    MUST(aclrtDestroyStream(opener));
  }

  void Open() { MUST(aclrtRecordEvent(event, opener)); }
  void CloseAgain(aclrtStream held) {
    MUST(aclrtResetEvent(event, held));
    MUST(aclrtStreamWaitEvent(held, event));
  }

  aclrtStream opener;
  aclrtEvent event;
};

inline uint32_t SumOver(HcclComm comm, aclrtStream stream, uint32_t own) {
  const Ints value{own};
  MUST(HcclAllReduce(value, value, 1, kInt32, kSum, comm, stream));
  MUST(aclrtSynchronizeStream(stream));
  return *value;
}

inline HcclCommConfig FreshConfig() {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  return config;
}

// Rank 0's.
inline HcclRootInfo CommonRootInfo(const Rank* rank) {
  HcclRootInfo info;
  const Ints buffer(sizeof(info) / sizeof(uint32_t));
  MUST(HcclGetRootInfo(&info));
  memcpy(buffer, &info, sizeof(info));
  MUST(HcclBroadcast(buffer, sizeof(info), HCCL_DATA_TYPE_UINT8, 0, ROUTE));
  MUST(aclrtSynchronizeStream(rank->stream));
  memcpy(&info, buffer, sizeof(info));
  return info;
}

inline void (*before_exit)() = [] {};  // In the main thread.

int main(int, char** argv) {
  const Scenario* scenario = Scenario::first;
  while (strcmp(scenario->name, argv[1]) != 0) scenario = scenario->next;
  on_every_rank(scenario->body, 3);
  before_exit();
  puts("passed");
}
