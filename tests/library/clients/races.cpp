// Work that nothing orders. The finding does not depend on which side comes first.
#include "scenario.h"

static void HasFailed(aclrtStream stream, const char* words) {
  FAILS(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, words, aclrtSynchronizeStream(stream));
}

SCENARIO(a_read_before_the_collective_has_run) {
  static bool hasRead;
  const Ints x(1), y(1);
  while (rank->id != 0 && !__atomic_load_n(&hasRead, __ATOMIC_ACQUIRE)) usleep(100);
  MUST(HcclBarrier(ROUTE));
  MUST(HcclAllReduce(x, y, 1, kInt32, kSum, ROUTE));
  if (rank->id != 0) return;
  Read(y);
  __atomic_store_n(&hasRead, true, __ATOMIC_RELEASE);
  HasFailed(rank->stream, "error[stream-race]: HcclAllReduce writes offset 0 of device 0's");
}

SCENARIO(a_read_after_it_has_run_by_luck) {
  const Ints x{1}, y{0};
  MUST(HcclAllReduce(x, y, 1, kInt32, kSum, ROUTE));
  while (__atomic_load_n(y + 0, __ATOMIC_ACQUIRE) == 0) usleep(100);
  Read(y);
  HasFailed(rank->stream, "HcclAllReduce writes it, and nothing orders the two; synchronise");
}

SCENARIO(two_streams_without_an_event) {
  const Ints x(1), y(1), z(1);
  aclrtStream other;
  MUST(aclrtCreateStream(&other));
  MUST(HcclAllReduce(x, y, 1, kInt32, kSum, ROUTE));
  MUST(HcclAllReduce(y, z, 1, kInt32, kSum, rank->comm, other));
  HasFailed(other, "let one stream wait for an event of the other");
  HasFailed(rank->stream, "stream-race");
}

SCENARIO(an_event_that_is_recorded_too_early) {
  const Ints x(4);
  aclrtStream other;
  aclrtEvent event;
  MUST(aclrtCreateStream(&other));
  MUST(aclrtCreateEvent(&event));
  MUST(aclrtRecordEvent(event, other));
  MUST(aclrtMemsetAsync(x + 2, 8, 0, 8, other));
  MUST(aclrtStreamWaitEvent(rank->stream, event));
  MUST(aclrtMemsetAsync(x, 12, 1, 12, rank->stream));
  aclrtSynchronizeDevice();
  HasFailed(rank->stream, "writes offset 8 of");
}

SCENARIO(a_free_before_the_work_has_run) {
  const Ints x(1);
  Gate gate(rank->stream);
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  MUST(aclrtFree(x));
  gate.Open();
  HasFailed(rank->stream, "error[use-after-free]: aclrtFree frees device");
}

SCENARIO(a_free_after_it_has_run_by_luck) {
  const Ints x{0};
  MUST(aclrtMemsetAsync(x, 4, 1, 4, rank->stream));
  while (__atomic_load_n(x + 0, __ATOMIC_ACQUIRE) == 0) usleep(100);
  MUST(aclrtFree(x));
  HasFailed(rank->stream, "while aclrtMemsetAsync can still use it");
}

SCENARIO(a_graph_with_branches_that_race) {
  const Ints x(1);
  aclrtStream side;
  aclmdlRI graph;
  MUST(aclrtCreateStream(&side));
  MUST(aclmdlRICaptureBegin(rank->stream, ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL));
  Follow(side, rank->stream);
  MUST(aclrtMemsetAsync(x, 4, 1, 4, side));
  MUST(aclrtMemsetAsync(x, 4, 2, 4, rank->stream));
  Follow(rank->stream, side);
  MUST(aclmdlRICaptureEnd(rank->stream, &graph));
  MUST(aclmdlRIExecuteAsync(graph, rank->stream));
  HasFailed(rank->stream, "stream-race");
}
