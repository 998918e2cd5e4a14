// Streams and events.
#include "scenario.h"

static void IsHeldBack(aclrtStream stream) {
  FAILS(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "still running",
        aclrtSynchronizeStreamWithTimeout(stream, 20));
}

SCENARIO(calls_return_before_their_work_runs) {
  const Ints x{rank->id + 1};
  Gate gate(rank->stream);
  for (uint32_t expected : {6, 18}) {
    const uint32_t before = *x;
    MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
    IsHeldBack(rank->stream);
    CHECK(*x == before);
    gate.Open();
    MUST(aclrtSynchronizeStream(rank->stream));
    CHECK(*x == expected);
    gate.CloseAgain(rank->stream);
  }
  gate.Open();
}

SCENARIO(each_wait_after_a_reset_needs_its_own_record) {
  Gate gate(rank->stream);
  gate.CloseAgain(rank->stream);
  gate.Open();
  IsHeldBack(rank->stream);
  gate.Open();
  MUST(aclrtSynchronizeStream(rank->stream));
}

SCENARIO(copies_and_collectives_keep_their_order) {
  const Ints x(1), y(1);
  uint32_t own = rank->id + 1, result = 0;
  MUST(aclrtMemcpyAsync(x, 4, &own, 4, ACL_MEMCPY_HOST_TO_DEVICE, rank->stream));
  MUST(HcclAllReduce(x, y, 1, kInt32, kSum, ROUTE));
  MUST(aclrtMemsetAsync(x, 4, 0, 4, rank->stream));
  MUST(HcclAllReduce(y, y, 1, kInt32, kSum, ROUTE));
  MUST(aclrtMemcpyAsync(&result, 4, y, 4, ACL_MEMCPY_DEVICE_TO_HOST, rank->stream));
  MUST(aclrtSynchronizeDevice());
  CHECK(result == 18 && *x == 0);
}

// More calls than there are tags, and than a barrier has steps.
SCENARIO(a_long_queue) {
  const Ints x{rank->id + 1};
  uint32_t expected = 6;
  for (int call = 0; call < 1100; ++call) {
    MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
    if (call > 0) expected *= 3;
  }
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(*x == expected);
}

SCENARIO(an_event_is_reached_when_its_stream_gets_there) {
  aclrtEvent start, end;
  aclrtEventRecordedStatus status;
  float milliseconds;
  MUST(aclrtCreateEvent(&start));
  MUST(aclrtCreateEvent(&end));
  MUST(aclrtRecordEvent(start, rank->stream));
  MUST(aclrtSynchronizeEvent(start));
  Gate gate(rank->stream);
  MUST(aclrtRecordEvent(end, rank->stream));
  IsHeldBack(rank->stream);
  MUST(aclrtQueryEventStatus(end, &status));
  CHECK(status == ACL_EVENT_RECORDED_STATUS_NOT_READY);
  FAILS(ACL_ERROR_RT_PARAM_INVALID, "has not completed",
        aclrtEventElapsedTime(&milliseconds, start, end));

  gate.Open();
  MUST(aclrtSynchronizeEvent(end));
  MUST(aclrtQueryEventStatus(end, &status));
  MUST(aclrtEventElapsedTime(&milliseconds, start, end));
  CHECK(status == ACL_EVENT_RECORDED_STATUS_COMPLETE && milliseconds >= 20);
  MUST(aclrtDestroyEvent(start));
  MUST(aclrtDestroyEvent(end));
  FAILS(ACL_ERROR_INVALID_PARAM, "destroyed", aclrtSynchronizeEvent(end));
}

SCENARIO(one_communicator_on_two_streams_keeps_the_order_of_the_calls) {
  const Ints x{rank->id + 1}, y{10 * rank->id};
  aclrtStream other;
  MUST(aclrtCreateStream(&other));
  Gate gate(rank->id == 0 ? rank->stream : other);
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  MUST(HcclBroadcast(y, 1, kInt32, 2, rank->comm, other));
  gate.Open();
  MUST(aclrtSynchronizeDevice());
  CHECK(*x == 6 && *y == 20);
  MUST(aclrtDestroyStream(other));
}

SCENARIO(a_barrier_waits_for_every_rank) {
  HcclComm side;
  const HcclRootInfo info = CommonRootInfo(rank);
  aclrtStream other;
  MUST(HcclCommInitRootInfo(3, &info, rank->id, &side));
  MUST(aclrtCreateStream(&other));
  if (rank->id != 0) {
    MUST(HcclBarrier(ROUTE));
    IsHeldBack(rank->stream);
  }
  SumOver(side, other, 0);
  if (rank->id == 0) MUST(HcclBarrier(ROUTE));
  MUST(aclrtSynchronizeStream(rank->stream));
  MUST(aclrtDestroyStream(other));
  MUST(HcclCommDestroy(side));
}

SCENARIO(queued_work_outlives_its_communicator) {
  HcclComm comm;
  const HcclRootInfo info = CommonRootInfo(rank);
  const Ints y(1);
  MUST(HcclCommInitRootInfo(3, &info, rank->id, &comm));
  Gate gate(rank->stream);
  MUST(HcclAllReduce(Ints{rank->id + 1}, y, 1, kInt32, kSum, comm, rank->stream));
  MUST(HcclCommDestroy(comm));
  gate.Open();
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(*y == 6);
}

SCENARIO(a_null_stream_is_the_default_one) {
  const Ints x{1};
  Gate gate(nullptr);
  MUST(aclrtMemsetAsync(x, 4, 0, 4, nullptr));
  IsHeldBack(nullptr);
  gate.Open();
  MUST(aclrtSynchronizeStream(nullptr));
  CHECK(*x == 0);
}

// The main thread's own variables are gone by the time that this runs.
SCENARIO(work_from_a_handler_at_exit) {
  if (rank->id != 0) return;
  before_exit = [] {
    static HcclComm comm;
    static aclrtStream stream;
    int32_t device = 3;
    MUST(aclrtSetDevice(device));
    MUST(aclrtCreateStream(&stream));
    MUST(HcclCommInitAll(1, &device, &comm));
    static const auto work = [] {
      for (uint32_t i = 0; i < 50; ++i) CHECK(SumOver(comm, stream, i) == i);
      FAILS(ACL_ERROR_INVALID_PARAM, "null", aclrtFree(nullptr));
    };
    work();
    atexit(work);
  };
}
