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

// Device memory, which the host can read too.
class Ints {
 public:
  Ints(std::initializer_list<uint32_t> values) : Ints(values.size()) {
    memcpy(start_, values.begin(), values.size() * sizeof(uint32_t));
  }
  explicit Ints(size_t count) {
    MUST(aclrtMalloc(&start_, count * sizeof(uint32_t), ACL_MEM_MALLOC_HUGE_FIRST));
  }
  Ints(const Ints&) = delete;
  ~Ints() { MUST(aclrtFree(start_)); }

  operator uint32_t*() const { return static_cast<uint32_t*>(start_); }

 private:
  void* start_;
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

int main(int, char** argv) {
  const Scenario* scenario = Scenario::first;
  while (strcmp(scenario->name, argv[1]) != 0) scenario = scenario->next;
  on_every_rank(scenario->body);
  puts("passed");
}
