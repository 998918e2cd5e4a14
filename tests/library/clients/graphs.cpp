// Capture and replay.
#include "scenario.h"

static void Begin(aclrtStream stream) {
  MUST(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
}

static aclmdlRI End(aclrtStream stream) {
  aclmdlRI graph;
  MUST(aclmdlRICaptureEnd(stream, &graph));
  return graph;
}

SCENARIO(each_replay_works_on_the_data_of_its_time) {
  constexpr uint32_t kCount = 3 * 50'000;
  const Ints x(kCount), sum(kCount), part(kCount / 3), all(kCount), turned(kCount), got(1);
  Begin(rank->stream);
  MUST(HcclAllReduce(x, sum, kCount, kInt32, kSum, ROUTE));
  MUST(HcclReduceScatter(sum, part, kCount / 3, kInt32, kSum, ROUTE));
  MUST(HcclAllGather(part, all, kCount / 3, kInt32, ROUTE));
  MUST(HcclAlltoAll(all, kCount / 3, kInt32, turned, kCount / 3, kInt32, ROUTE));
  MUST(HcclBroadcast(part, 8, kInt32, 2, ROUTE));
  MUST(HcclAllReduce(sum, sum, 5, kInt32, HCCL_REDUCE_MAX, ROUTE));
  if (rank->id == 0) MUST(HcclSend(x, 1, kInt32, 1, ROUTE));
  if (rank->id == 1) MUST(HcclRecv(got, 1, kInt32, 0, ROUTE));
  const aclmdlRI graph = End(rank->stream);
  CHECK(SumOver(ROUTE, 1) == 3 && *sum == 0);

  for (uint32_t round = 1; round <= 3; ++round) {
    for (uint32_t i = 0; i < kCount; ++i) x[i] = round * i + rank->id + round;
    MUST(aclmdlRIExecuteAsync(graph, rank->stream));
    CHECK(SumOver(ROUTE, round) == 3 * round);
    const auto total = [&](uint32_t i) { return 3 * (round * i + 1 + round); };
    for (uint32_t i = 0; i < kCount; ++i) {
      CHECK(sum[i] == total(i) && all[i] == 3 * total(i));
      CHECK(turned[i] == 3 * total(rank->id * kCount / 3 + i % (kCount / 3)));
    }
    CHECK(*part == 3 * total(2 * kCount / 3) && *got == (rank->id == 1 ? round : 0));
  }
  MUST(aclmdlRIDestroy(graph));
  FAILS(ACL_ERROR_RT_PARAM_INVALID, "destroyed", aclmdlRIExecuteAsync(graph, rank->stream));
}

SCENARIO(a_capture_that_forks_and_joins) {
  const Ints x{rank->id}, y(1);
  aclrtStream side;
  aclmdlRICaptureStatus status;
  MUST(aclrtCreateStream(&side));
  Begin(rank->stream);
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  Follow(side, rank->stream);
  MUST(aclmdlRICaptureGetInfo(side, &status, nullptr));
  CHECK(status == ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  MUST(aclrtMemcpyAsync(y, 4, x, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, side));
  Follow(rank->stream, side);
  const aclmdlRI graph = End(rank->stream);
  MUST(aclrtDestroyStream(side));
  for (int round = 0; round < 3; ++round) MUST(aclmdlRIExecuteAsync(graph, rank->stream));
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(Read(y) == 27);
  MUST(aclmdlRIDestroy(graph));
}

SCENARIO(what_a_capture_forbids) {
  const Ints x(1);
  uint32_t host;
  aclrtStream side;
  aclrtEvent plain;
  aclmdlRI graph;
  MUST(aclrtCreateStream(&side));
  MUST(aclrtCreateEvent(&plain));
  FAILS(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "CaptureBegin", aclmdlRICaptureEnd(side, &graph));
  FAILS(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "default stream",
        aclmdlRICaptureBegin(nullptr, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  Begin(rank->stream);
  FAILS(ACL_ERROR_RT_STREAM_CAPTURED, "CaptureEnd", aclrtSynchronizeStream(rank->stream));
  FAILS(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT, "RELAXED", aclrtMemset(x, 4, 0, 4));
  FAILS(ACL_ERROR_RT_PARAM_INVALID, "aclrtMallocHost",
        aclrtMemcpyAsync(&host, 4, x, 4, ACL_MEMCPY_DEVICE_TO_HOST, rank->stream));
  FAILS(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "aclrtCreateEventExWithFlag",
        aclrtRecordEvent(plain, rank->stream));
  Follow(side, rank->stream);
  MUST(aclrtMemsetAsync(x, 4, 0, 4, side));
  FAILS(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "that began", aclmdlRICaptureEnd(side, &graph));
  FAILS(ACL_ERROR_RT_STREAM_UNJOINED, "at its end", aclmdlRICaptureEnd(rank->stream, &graph));

  MUST(aclmdlRICaptureBegin(rank->stream, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  MUST(aclrtMemset(x, 4, 0, 4));
  MUST(aclmdlRIDestroy(End(rank->stream)));
}
