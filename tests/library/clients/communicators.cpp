// The ways to make a communicator, other than from a rank table.
#include "scenario.h"

static HcclComm Part(const Rank* rank, std::initializer_list<uint32_t> members, uint64_t id) {
  uint32_t ids[3], count = 0, own = 0;
  for (const uint32_t member : members) {
    if (member == rank->id) own = count;
    ids[count++] = member;
  }
  HcclComm whole = rank->comm, part;
  HcclCommConfig config = FreshConfig();
  MUST(HcclCreateSubCommConfig(&whole, count, ids, id, own, &config, &part));
  return part;
}

SCENARIO(parts_that_overlap_and_reorder_the_ranks) {
  HcclComm left = rank->id < 2 ? Part(rank, {1, 0}, 1) : nullptr;
  HcclComm right = rank->id > 0 ? Part(rank, {2, 1}, 2) : nullptr;
  if (left) {
    uint32_t id, size;
    MUST(HcclGetRankId(left, &id));
    MUST(HcclGetRankSize(left, &size));
    CHECK(id == 1 - rank->id && size == 2);
    const Ints x{10 + rank->id}, y(2);
    MUST(HcclAllGather(x, y, 1, kInt32, left, rank->stream));
    MUST(aclrtSynchronizeStream(rank->stream));
    CHECK(y[0] == 11 && y[1] == 10);
  }
  if (right) CHECK(SumOver(right, rank->stream, 10 + rank->id) == 23);
  CHECK(SumOver(ROUTE, 10 + rank->id) == 33);
  MUST(HcclCommDestroy(left));
  MUST(HcclCommDestroy(right));
}

SCENARIO(the_same_part_again_and_again) {
  for (uint32_t round = 0; round < 5; ++round) {
    HcclComm part = Part(rank, {0, 1, 2}, 7);
    CHECK(SumOver(part, rank->stream, round + rank->id) == 3 * round + 3);
    MUST(HcclCommDestroy(part));
  }
}

// Making a part waits for nobody, so rank 0 has dropped its own before the others come.
SCENARIO(a_part_that_one_rank_never_uses) {
  if (rank->id == 0) MUST(HcclCommDestroy(Part(rank, {0, 1, 2}, 7)));
  SumOver(ROUTE, 0);
  if (rank->id != 0) {
    HcclComm part = Part(rank, {0, 1, 2}, 7);
    aclrtStream stream;
    MUST(aclrtCreateStream(&stream));
    MUST(HcclBarrier(part, stream));
    FAILS(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "rank 0 has left", aclrtSynchronizeStream(stream));
    MUST(HcclCommDestroy(part));
  }
  SumOver(ROUTE, 0);
}

SCENARIO(a_part_that_one_rank_never_makes) {
  if (rank->id == 0) return;
  HcclComm part = Part(rank, {0, rank->id}, 7);
  MUST(HcclBarrier(part, rank->stream));
  FAILS(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "rank 0 is gone", aclrtSynchronizeStream(rank->stream));
  MUST(HcclCommDestroy(part));
}

SCENARIO(a_handle_never_comes_again) {
  HcclComm first = Part(rank, {rank->id}, 7);
  MUST(HcclCommDestroy(first));
  HcclComm second = Part(rank, {rank->id}, 7);
  CHECK(uintptr_t(second) > uintptr_t(first));
  FAILS(HCCL_E_PARA, "destroyed", HcclCommDestroy(first));
  MUST(HcclCommDestroy(second));
}

SCENARIO(a_group_refuses_two_communicators_on_one_stream) {
  const Ints x{5}, y(1);
  HcclComm part = Part(rank, {0, 1, 2}, 7);
  MUST(HcclGroupStart());
  MUST(HcclSend(x, 1, kInt32, rank->id, ROUTE));
  FAILS(HCCL_E_NOT_SUPPORT, "stream of its own", HcclRecv(y, 1, kInt32, 0, part, rank->stream));
  MUST(HcclRecv(y, 1, kInt32, rank->id, ROUTE));
  MUST(HcclGroupEnd());
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(*y == 5);
  MUST(HcclCommDestroy(part));
}

SCENARIO(bad_parts) {
  HcclComm whole = rank->comm, part;
  HcclCommConfig config = FreshConfig();
  uint32_t twice[] = {rank->id, rank->id}, beyond[] = {rank->id, 3};
  FAILS(HCCL_E_PARA, "twice", HcclCreateSubCommConfig(&whole, 2, twice, 1, 0, &config, &part));
  FAILS(HCCL_E_PARA, "no rank 3", HcclCreateSubCommConfig(&whole, 2, beyond, 1, 0, &config, &part));
  FAILS(HCCL_E_PARA, "but this is",
        HcclCreateSubCommConfig(&whole, 2, beyond, 1, 1, &config, &part));
  FAILS(HCCL_E_PARA, "no rank 2", HcclCreateSubCommConfig(&whole, 2, twice, 1, 2, &config, &part));
}

SCENARIO(parts_that_the_vendor_refuses) {
  HcclComm whole = rank->comm, part = Part(rank, {rank->id}, 7), other;
  HcclCommConfig config = FreshConfig();
  uint32_t own = rank->id, first = 0;
  FAILS(HCCL_E_PARA, "_sub_7\" already",
        HcclCreateSubCommConfig(&whole, 1, &own, 7, 0, &config, &other));
  FAILS(HCCL_E_NOT_SUPPORT, "its parent",
        HcclCreateSubCommConfig(&part, 1, &first, 8, 0, &config, &other));
  FAILS(HCCL_E_PARA, "0xFFFFFFFF",
        HcclCreateSubCommConfig(&whole, 1, &own, 0xFFFFFFFF, 0, &config, &other));
  MUST(HcclCreateSubCommConfig(&whole, 0, nullptr, 0xFFFFFFFF, 0, &config, &other));
  MUST(HcclCommDestroy(part));
}

SCENARIO(a_named_part_does_not_use_its_id) {
  HcclComm whole = rank->comm, part;
  HcclCommConfig config = FreshConfig();
  uint32_t all[] = {0, 1, 2};
  strcpy(config.hcclCommName, "tp");
  MUST(HcclCreateSubCommConfig(&whole, 3, all, 10 + rank->id, rank->id, &config, &part));
  CHECK(SumOver(part, rank->stream, rank->id) == 3);
  MUST(HcclCommDestroy(part));
}

SCENARIO(a_group_takes_calls_of_one_kind) {
  const Ints x{1};
  HcclSendRecvItem item{HCCL_SEND, x, 1, kInt32, (rank->id + 1) % 3};
  MUST(HcclGroupStart());
  FAILS(HCCL_E_NOT_SUPPORT, "no batch", HcclBatchSendRecv(&item, 1, ROUTE));
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_NOT_SUPPORT, "one kind", HcclSend(x, 1, kInt32, item.remoteRank, ROUTE));
  MUST(HcclGroupEnd());
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(*x == 3);
}

// Makes a communicator of one rank, and destroys it again.
static HcclResult TryConfig(const HcclCommConfig& config) {
  HcclRootInfo info;
  HcclComm comm;
  MUST(HcclGetRootInfo(&info));
  const HcclResult result = HcclCommInitRootInfoConfig(1, &info, 0, &config, &comm);
  return result == HCCL_SUCCESS ? HcclCommDestroy(comm) : result;
}

SCENARIO(a_config_is_read_by_its_version) {
  HcclCommConfig config = FreshConfig();
  const auto withVersion = [&](uint32_t version) {
    memcpy(config.reserved + 12, &version, sizeof(version));
    return TryConfig(config);
  };
  config.hcclExecTimeOut = -5;
  strcpy(config.hcclAlgo, "allreduce=level0:NA;level1:ring / others = level0:NA;level1:H-D_R");
  MUST(withVersion(11));
  for (const char* algorithms : {"nonsense", "level0:NA;level0:ring", "sum=level0:NA"}) {
    strcpy(config.hcclAlgo, algorithms);
    if (!IsOn("950")) FAILS(HCCL_E_PARA, algorithms, withVersion(8));
  }
  MUST(withVersion(7));
  config.aclGraphZeroCopyEnable = 7;
  FAILS(HCCL_E_PARA, "aclGraphZeroCopyEnable is 7", withVersion(7));
  MUST(withVersion(6));
}

SCENARIO(strict_determinism) {
  HcclCommConfig config = FreshConfig();
  config.hcclDeterministic = 2;
  CHECK(TryConfig(config) == (IsOn("910_93") ? HCCL_E_PARA : HCCL_SUCCESS));
  CHECK(HcclSetConfig(HCCL_DETERMINISTIC, {2}) ==
        (IsOn("910_93") ? HCCL_E_NOT_SUPPORT : HCCL_SUCCESS));
}

SCENARIO(root_info_needs_a_device) {
  const auto ask = [](void*) -> void* {
    HcclRootInfo info;
    FAILS(HCCL_E_RUNTIME, "aclrtSetDevice", HcclGetRootInfo(&info));
    return nullptr;
  };
  pthread_t thread;
  MUST(pthread_create(&thread, nullptr, ask, nullptr));
  MUST(pthread_join(thread, nullptr));
  CHECK(strcmp(HcclGetErrorString(HCCL_E_REMOTE), "error cqe") == 0);
}

SCENARIO(one_thread_drives_all_ranks) {
  if (rank->id != 0) return;
  int32_t devices[] = {2, 0, 1}, repeated[] = {1, 1};
  HcclComm comms[3];
  aclrtStream streams[3];
  uint32_t* x[3];
  FAILS(HCCL_E_PARA, "must differ", HcclCommInitAll(2, repeated, comms));
  MUST(HcclCommInitAll(3, devices, comms));
  for (int i = 0; i < 3; ++i) {
    MUST(aclrtSetDevice(devices[i]));
    MUST(aclrtCreateStream(&streams[i]));
    x[i] = Ints{uint32_t(1) << i};
    MUST(HcclAllReduce(x[i], x[i], 1, kInt32, kSum, comms[i], streams[i]));
  }
  for (int i = 0; i < 3; ++i) {
    MUST(aclrtSynchronizeStream(streams[i]));
    CHECK(*x[i] == 7);
    MUST(aclrtSetDevice(devices[i]));
    MUST(aclrtDestroyStream(streams[i]));
    MUST(HcclCommDestroy(comms[i]));
  }
}

SCENARIO(a_group_lets_every_rank_send_first) {
  const Ints x{rank->id}, y(1);
  MUST(HcclGroupStart());
  MUST(HcclSend(x, 1, kInt32, (rank->id + 1) % 3, ROUTE));
  MUST(HcclRecv(y, 1, kInt32, (rank->id + 2) % 3, ROUTE));
  MUST(HcclGroupEnd());
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(*y == (rank->id + 2) % 3);
}

SCENARIO(a_batch_pairs_with_single_calls) {
  const Ints x{100 + rank->id}, y(1);
  HcclSendRecvItem items[] = {{HCCL_SEND, x, 1, kInt32, 1}, {HCCL_RECV, y, 1, kInt32, 2}};
  if (rank->id == 0) MUST(HcclBatchSendRecv(items, 2, ROUTE));
  if (rank->id == 1) MUST(HcclRecv(y, 1, kInt32, 0, ROUTE));
  if (rank->id == 2) MUST(HcclSend(x, 1, kInt32, 0, ROUTE));
  MUST(aclrtSynchronizeStream(rank->stream));
  const uint32_t expected[] = {102, 100, 0};
  CHECK(*y == expected[rank->id]);
}

SCENARIO(each_device_finds_its_own_by_name) {
  const HcclRootInfo info = CommonRootInfo(rank);
  HcclCommConfig config = FreshConfig();
  HcclComm comm, found;
  char name[COMM_NAME_MAX_LENGTH];
  strcpy(config.hcclCommName, "tensor group");
  MUST(HcclCommInitRootInfoConfig(3, &info, rank->id, &config, &comm));
  MUST(HcclGetCommName(comm, name));
  MUST(HcclCommGetHandleWithName("tensor group", &found));
  CHECK(found == comm && strcmp(name, "tensor group") == 0);
  FAILS(HCCL_E_PARA, "named \"tensor group\" already", TryConfig(config));
  MUST(HcclCommDestroy(comm));
  FAILS(HCCL_E_PARA, "no communicator named", HcclCommGetHandleWithName(name, &found));
}

SCENARIO(the_short_config_of_an_older_release) {
  const HcclRootInfo info = CommonRootInfo(rank);
  const HcclCommConfig fresh = FreshConfig();
  const uint64_t bytes = 300;
  void* old = memcpy(malloc(bytes), &fresh, bytes);
  memcpy(old, &bytes, sizeof(bytes));
  HcclComm comm;
  MUST(HcclCommInitRootInfoConfig(3, &info, rank->id, static_cast<HcclCommConfig*>(old), &comm));
  CHECK(SumOver(comm, rank->stream, rank->id) == 3);
  MUST(HcclCommDestroy(comm));
  free(old);
}

SCENARIO(bad_beginnings) {
  HcclRootInfo info, blank{};
  HcclCommConfig unset{}, config = FreshConfig();
  HcclComm comm;
  MUST(HcclGetRootInfo(&info));
  config.hcclBufferSize = 0;
  FAILS(HCCL_E_PARA, "among 0", HcclCommInitRootInfo(0, &info, 0, &comm));
  FAILS(HCCL_E_PARA, "no rank 2", HcclCommInitRootInfo(2, &info, 2, &comm));
  FAILS(HCCL_E_NOT_SUPPORT, "too many", HcclCommInitRootInfo(65, &info, 0, &comm));
  FAILS(HCCL_E_PTR, "root info", HcclCommInitRootInfo(1, nullptr, 0, &comm));
  FAILS(HCCL_E_PARA, "HcclGetRootInfo", HcclCommInitRootInfo(1, &blank, 0, &comm));
  FAILS(HCCL_E_PARA, "HcclCommConfigInit", HcclCommInitRootInfoConfig(1, &info, 0, &unset, &comm));
  FAILS(HCCL_E_PARA, "hcclBufferSize", HcclCommInitRootInfoConfig(1, &info, 0, &config, &comm));
  FAILS(HCCL_E_PARA, "never created", HcclCommDestroy(&blank));
}

SCENARIO(ranks_that_ask_for_different_buffers) {
  const HcclRootInfo info = CommonRootInfo(rank);
  HcclCommConfig config = FreshConfig();
  HcclComm comm;
  if (rank->id == 2) return;
  config.hcclBufferSize = 1 + rank->id;
  FAILS(HCCL_E_PARA, "but an earlier rank",
        HcclCommInitRootInfoConfig(2, &info, rank->id, &config, &comm));
}

SCENARIO(two_ranks_on_one_device) {
  const HcclRootInfo info = CommonRootInfo(rank);
  HcclComm comm;
  MUST(aclrtSetDevice(rank->id % 2));
  FAILS(HCCL_E_PARA, "ranks 0 and 2 are both on device 0",
        HcclCommInitRootInfo(3, &info, rank->id, &comm));
}

// A call that repeats the last one starts without waiting for the peers, and reuses its launches.
SCENARIO(calls_that_repeat_with_new_values_and_buffers) {
  for (const uint32_t count : {8, 40000, 8}) {
    const Ints inputs[] = {Ints(3 * count), Ints(3 * count)}, output(3 * count);
    for (uint32_t call = 0; call < 20; ++call) {
      const Ints& input = inputs[call / 3 % 2];
      for (uint32_t i = 0; i < 3 * count; ++i) input[i] = (call + i) << rank->id;
      const uint32_t kind = call / 5, last = count - 1, own = rank->id * count + last;
      if (call % 3 == rank->id) usleep(200);
      if (kind == 0) MUST(HcclAllReduce(input, output, count, kInt32, kSum, ROUTE));
      if (kind == 1) MUST(HcclAllGather(input, output, count, kInt32, ROUTE));
      if (kind == 2) MUST(HcclReduceScatter(input, output, count, kInt32, kSum, ROUTE));
      if (kind == 3) MUST(HcclBroadcast(input, count, kInt32, 1, ROUTE));
      MUST(aclrtSynchronizeStream(rank->stream));
      if (kind == 0) CHECK(output[last] == 7 * (call + last));
      if (kind == 1) CHECK(output[last] == call + last && output[2 * count] == 4 * call);
      if (kind == 2) CHECK(output[last] == 7 * (call + own));
      if (kind == 3) CHECK(input[last] == 2 * (call + last));
    }
  }
}
