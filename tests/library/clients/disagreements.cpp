// Ranks that make different calls, or none. Each learns why, and the communicator stays failed.
#include "scenario.h"

static void Fails(const Rank* rank, HcclResult code, const char* words,
                  aclError streamCode = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION) {
  HcclResult error;
  FAILS(streamCode, words, aclrtSynchronizeStream(rank->stream));
  FAILS(streamCode, words, aclrtSynchronizeStream(rank->stream));
  FAILS(streamCode, words, aclrtSynchronizeDevice());
  MUST(HcclGetCommAsyncError(rank->comm, &error));
  CHECK(error == code);
  FAILS(code, "the communicator has failed", HcclBarrier(ROUTE));
}

SCENARIO(different_operators) {
  const Ints x(8), y(8);
  MUST(rank->id == 1 ? HcclAllGather(x, y, 2, kInt32, ROUTE)
                     : HcclAllReduce(x, y, 2, kInt32, kSum, ROUTE));
  Fails(rank, HCCL_E_INTERNAL,
        "rank 0 called HcclAllReduce(2 x INT32, SUM), but rank 1 called HcclAllGather(2 x INT32)");
}

SCENARIO(different_counts) {
  const Ints x(8);
  MUST(HcclAllReduce(x, x, rank->id == 2 ? 5 : 4, kInt32, kSum, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "(4 x INT32, SUM), but rank 2 called HcclAllReduce(5 x INT32, SUM)");
}

// The ranks that repeat the last call have started their kernels by then.
SCENARIO(one_rank_changes_its_call_in_a_loop) {
  const Ints x{1, 1, 1, 1, 1}, y(5);
  for (int call = 0; call < 3; ++call) MUST(HcclAllReduce(x, y, 4, kInt32, kSum, ROUTE));
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(y[3] == 3);
  y[3] = 0;
  MUST(HcclAllReduce(x, y, rank->id == 2 ? 5 : 4, kInt32, kSum, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "(4 x INT32, SUM), but rank 2 called HcclAllReduce(5 x INT32, SUM)");
  CHECK(y[3] == 0);
}

SCENARIO(a_rank_that_leaves_a_loop) {
  const Ints x(1);
  MUST(HcclBroadcast(x, 1, kInt32, 0, ROUTE));
  if (rank->id == 1) return;
  MUST(HcclBroadcast(x, 1, kInt32, 0, ROUTE));
  Fails(rank, HCCL_E_REMOTE, "rank 1 has left the communicator");
}

SCENARIO(different_types) {
  const Ints x(8);
  MUST(HcclAllReduce(x, x, 4, rank->id ? kInt32 : HCCL_DATA_TYPE_FP32, kSum, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "(4 x FP32, SUM), but rank 1 called HcclAllReduce(4 x INT32, SUM)");
}

SCENARIO(different_reductions) {
  const Ints x(8);
  MUST(HcclAllReduce(x, x, 4, kInt32, rank->id ? kSum : HCCL_REDUCE_PROD, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "PROD), but rank 1 called HcclAllReduce(4 x INT32, SUM)");
}

SCENARIO(different_roots) {
  MUST(HcclBroadcast(Ints(1), 1, kInt32, rank->id, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "root 0), but rank 1 called HcclBroadcast(1 x INT32, root 1)");
}

SCENARIO(different_lists_of_counts) {
  const uint64_t sent[] = {1, 1, 1}, expected[] = {1, rank->id == 2 ? 2u : 1u, 1}, at[] = {0, 2, 4};
  MUST(HcclAlltoAllV(Ints(8), sent, at, kInt32, Ints(8), expected, at, kInt32, ROUTE));
  Fails(rank, HCCL_E_INTERNAL,
        "with 4 bytes for rank 2, but rank 2 called HcclAlltoAllV(INT32) with 8 bytes from rank 1");
}

SCENARIO(different_displacements) {
  const uint64_t counts[] = {1, 1, 1}, at[] = {0, rank->id == 2 ? 2u : 1u, 4};
  MUST(HcclAllGatherV(Ints(1), 1, Ints(8), counts, at, kInt32, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "displacement 1 is 1 on rank 0, but 2 on rank 2");
}

SCENARIO(a_count_of_zero_in_different_turns) {
  const Ints x(4);
  Gate gate(rank->stream);
  MUST(HcclAllReduce(x, x, rank->id ? 4 : 0, kInt32, kSum, ROUTE));
  MUST(HcclAllReduce(x, x, rank->id ? 0 : 4, kInt32, kSum, ROUTE));
  gate.Open();
  Fails(rank, HCCL_E_INTERNAL, "HcclAllReduce(a count of 0), but rank 1 called HcclAllReduce(4 x");
}

SCENARIO(an_empty_send_in_another_turn) {
  const Ints x(4);
  if (rank->id == 2) return;
  if (rank->id == 0) MUST(HcclSend(x, 0, kInt32, 1, ROUTE));
  MUST(rank->id ? HcclRecv(x, 4, kInt32, 0, ROUTE) : HcclSend(x, 4, kInt32, 1, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "HcclSend(4 x INT32, peer 1) after 1 with a count of 0");
}

SCENARIO(a_receive_of_another_size) {
  if (rank->id == 2) return;
  MUST(rank->id ? HcclRecv(Ints(8), 3, kInt32, 0, ROUTE) : HcclSend(Ints(8), 2, kInt32, 1, ROUTE));
  Fails(rank, HCCL_E_INTERNAL,
        rank->id ? "but rank 0 called HcclSend(2 x INT32, peer 1)"
                 : "but rank 1 called HcclRecv(3 x INT32, peer 0)");
}

SCENARIO(all_send_first) {
  MUST(HcclSend(Ints(1), 1, kInt32, (rank->id + 1) % 3, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "rank 2 in HcclSend(1 x INT32, peer 0) awaits rank 0");
}

SCENARIO(a_receive_against_a_collective) {
  const Ints x(1);
  MUST(rank->id ? HcclBroadcast(x, 1, kInt32, 1, ROUTE) : HcclRecv(x, 1, kInt32, 1, ROUTE));
  Fails(rank, HCCL_E_INTERNAL, "rank 0 in HcclRecv(1 x INT32, peer 1) awaits rank 1");
}

SCENARIO(a_rank_that_leaves) {
  if (rank->id == 1) return;
  MUST(HcclBarrier(ROUTE));
  Fails(rank, HCCL_E_REMOTE, "rank 1 has left the communicator");
}

SCENARIO(a_rank_that_takes_too_long) {
  const HcclRootInfo info = CommonRootInfo(rank);
  HcclCommConfig config = FreshConfig();
  Rank hasty = *rank;
  config.hcclExecTimeOut = 1;
  MUST(aclrtCreateStream(&hasty.stream));
  MUST(HcclCommInitRootInfoConfig(3, &info, rank->id, &config, &hasty.comm));
  if (rank->id == 0) {
    MUST(HcclBarrier(hasty.comm, hasty.stream));
    Fails(&hasty, HCCL_E_TIMEOUT, "waited 1 s (HCCL_EXEC_TIMEOUT) for ranks 1, 2",
          ACL_ERROR_RT_VECTOR_CORE_TIMEOUT);
  }
  SumOver(ROUTE, 0);
  MUST(HcclCommDestroy(hasty.comm));
}

SCENARIO(a_stream_that_stops_at_a_failure) {
  const Ints x{7};
  MUST(aclrtSetStreamFailureMode(rank->stream, ACL_STOP_ON_FAILURE));
  MUST(HcclBroadcast(x, 1, kInt32, rank->id, ROUTE));
  MUST(aclrtMemsetAsync(x, 4, 0, 4, rank->stream));
  Fails(rank, HCCL_E_INTERNAL, "disagree");
  CHECK(*x == 7);
}

SCENARIO(an_event_passes_a_failure_on) {
  aclrtEvent event;
  MUST(aclrtCreateEvent(&event));
  MUST(HcclBroadcast(Ints(1), 1, kInt32, rank->id, ROUTE));
  MUST(aclrtRecordEvent(event, rank->stream));
  MUST(aclrtStreamWaitEvent(nullptr, event));
  FAILS(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "disagree", aclrtSynchronizeEvent(event));
  FAILS(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "disagree", aclrtSynchronizeStream(nullptr));
  MUST(aclrtDestroyEvent(event));
}
