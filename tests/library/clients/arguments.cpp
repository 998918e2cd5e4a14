// The codes that the vendor documents for misuse. A refused call leaves the communicator usable.
#include <acl/acl_prof.h>

#include "scenario.h"

static void StillWorks(const Rank* rank) { CHECK(SumOver(ROUTE, rank->id + 1) == 6); }

SCENARIO(null_pointers) {
  const Ints x(8), y(8);
  const uint64_t ones[] = {1, 1, 1}, places[] = {0, 1, 2};
  FAILS(HCCL_E_PTR, "communicator", HcclAllReduce(x, y, 1, kInt32, kSum, nullptr, rank->stream));
  FAILS(HCCL_E_PTR, "stream", HcclAllReduce(x, y, 1, kInt32, kSum, rank->comm, nullptr));
  FAILS(HCCL_E_PTR, "sendBuf", HcclAllReduce(nullptr, y, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PTR, "recvBuf", HcclReduce(x, nullptr, 1, kInt32, kSum, 0, ROUTE));
  FAILS(HCCL_E_PTR, "recvBuf", HcclReduceScatter(x, nullptr, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PTR, "buf", HcclBroadcast(nullptr, 1, kInt32, 0, ROUTE));
  FAILS(HCCL_E_PTR, "sendBuf", HcclScatter(nullptr, y, 1, kInt32, rank->id, ROUTE));
  FAILS(HCCL_E_PTR, "recvBuf", HcclAllGather(x, nullptr, 1, kInt32, ROUTE));
  FAILS(HCCL_E_PTR, "counts", HcclAllGatherV(x, 1, y, nullptr, places, kInt32, ROUTE));
  FAILS(HCCL_E_PTR, "displacements",
        HcclReduceScatterV(x, ones, nullptr, y, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PTR, "sendBuf", HcclAlltoAll(nullptr, 1, kInt32, y, 1, kInt32, ROUTE));
  FAILS(HCCL_E_PTR, "recvBuf",
        HcclAlltoAllV(x, ones, places, kInt32, nullptr, ones, places, kInt32, ROUTE));
  FAILS(HCCL_E_PTR, "matrix", HcclAlltoAllVC(x, nullptr, kInt32, y, kInt32, ROUTE));
  FAILS(HCCL_E_PTR, "buffer", HcclSend(nullptr, 1, kInt32, (rank->id + 1) % 3, ROUTE));
  FAILS(HCCL_E_PTR, "buffer", HcclRecv(nullptr, 1, kInt32, (rank->id + 1) % 3, ROUTE));
  FAILS(HCCL_E_PTR, "items", HcclBatchSendRecv(nullptr, 1, ROUTE));
  StillWorks(rank);
}

SCENARIO(bad_values) {
  Ints x(8), y(8);
  const uint64_t ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, places[] = {0, 1, 2};
  FAILS(HCCL_E_PARA, "2^35", HcclAllReduce(x, y, uint64_t{1} << 35, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PARA, "2^35", HcclSend(x, ~uint64_t{0}, kInt32, (rank->id + 1) % 3, ROUTE));
  FAILS(HCCL_E_PARA, "root is 3", HcclBroadcast(x, 1, kInt32, 3, ROUTE));
  FAILS(HCCL_E_PARA, "root is 3", HcclScatter(x, y, 1, kInt32, 3, ROUTE));
  FAILS(HCCL_E_PARA, "root is 99", HcclReduce(x, y, 1, kInt32, kSum, 99, ROUTE));
  FAILS(HCCL_E_PARA, "peer is 3", HcclRecv(x, 1, kInt32, 3, ROUTE));
  FAILS(HCCL_E_PARA, "equal", HcclAlltoAll(x, 1, kInt32, y, 2, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "equal", HcclAlltoAll(x, 1, kInt32, y, 1, HCCL_DATA_TYPE_FP32, ROUTE));
  FAILS(HCCL_E_PARA, "differ", HcclAlltoAll(x, 1, kInt32, x, 1, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "differ",
        HcclAlltoAllV(x, ones, places, kInt32, x, ones, places, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "differ", HcclAlltoAllVC(x, ones, kInt32, x, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "list has 1", HcclAllGatherV(x, 2, y, ones, places, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "list has 1", HcclReduceScatterV(x, ones, places, y, 2, kInt32, kSum, ROUTE));
  const uint64_t twos[] = {2, 2, 2};
  FAILS(HCCL_E_PARA, "ranks 0 and 1 send would overlap",
        HcclAllGatherV(x, 2, y, twos, places, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "would overlap",
        HcclAlltoAllV(x, twos, places, kInt32, y, twos, places, kInt32, ROUTE));
  FAILS(HCCL_E_PARA, "aligned",
        HcclAllReduce(x, reinterpret_cast<char*>(y + 1) + 2, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PARA, "recvBuf needs 96 bytes", HcclAllGather(x, y, 8, kInt32, ROUTE));

  HcclSendRecvItem items[] = {{HCCL_SEND, x, 2, kInt32, rank->id},
                              {HCCL_RECV, y, 1, kInt32, rank->id},
                              {HCCL_SEND_RECV_RESERVED, y, 1, kInt32, rank->id}};
  FAILS(HCCL_E_PARA, "1 sends to itself, but 0", HcclBatchSendRecv(items, 1, ROUTE));
  FAILS(HCCL_E_PARA, "sends itself 2", HcclBatchSendRecv(items, 2, ROUTE));
  FAILS(HCCL_E_PARA, "sendRecvType", HcclBatchSendRecv(items, 3, ROUTE));
  StillWorks(rank);
}

SCENARIO(memory_that_a_device_cannot_reach) {
  const Ints y(1);
  uint32_t onHost = 1;
  void* freed;
  MUST(aclrtMalloc(&freed, 4, ACL_MEM_MALLOC_HUGE_FIRST));
  MUST(aclrtFree(freed));
  FAILS(HCCL_E_PARA, "freed already", HcclAllReduce(freed, y, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PARA, "from aclrtMalloc", HcclAllReduce(y, &onHost, 1, kInt32, kSum, ROUTE));
  StillWorks(rank);
}

SCENARIO(what_the_chip_lacks) {
  const Ints x(8), y(8);
  const uint64_t ones[] = {1, 1, 1}, places[] = {0, 1, 2};
  const auto reduce = [&](HcclDataType type, HcclReduceOp op) {
    return HcclAllReduce(x, y, 1, type, op, ROUTE);
  };
  const auto scatter = [&](HcclDataType type, HcclReduceOp op) {
    return HcclReduceScatterV(x, ones, places, y, 1, type, op, ROUTE);
  };
  const auto move = [&](int type) { return HcclBroadcast(x, 1, HcclDataType(type), 0, ROUTE); };
  FAILS(HCCL_E_NOT_SUPPORT, "type 12", move(HCCL_DATA_TYPE_INT128));
  FAILS(HCCL_E_NOT_SUPPORT, "type 13", move(13));
  FAILS(HCCL_E_NOT_SUPPORT, "type 255", move(HCCL_DATA_TYPE_RESERVED));
  FAILS(HCCL_E_NOT_SUPPORT, "reduction 255", reduce(kInt32, HCCL_REDUCE_RESERVED));
  FAILS(HCCL_E_NOT_SUPPORT, "reduction of UINT8", reduce(HCCL_DATA_TYPE_UINT8, kSum));
  FAILS(HCCL_E_NOT_SUPPORT, "product of INT16", reduce(HCCL_DATA_TYPE_INT16, HCCL_REDUCE_PROD));
  FAILS(HCCL_E_NOT_SUPPORT, "product of BFP16", reduce(HCCL_DATA_TYPE_BFP16, HCCL_REDUCE_PROD));
  FAILS(HCCL_E_NOT_SUPPORT, "this rank", HcclSend(x, 1, kInt32, rank->id, ROUTE));
  if (!IsOn("950")) {
    FAILS(HCCL_E_NOT_SUPPORT, "type 14", move(HCCL_DATA_TYPE_HIF8));
    FAILS(HCCL_E_NOT_SUPPORT, "reduction of FP64", reduce(HCCL_DATA_TYPE_FP64, kSum));
    FAILS(HCCL_E_NOT_SUPPORT, "reduction of UINT64", reduce(HCCL_DATA_TYPE_UINT64, kSum));
    FAILS(HCCL_E_NOT_SUPPORT, "product", scatter(kInt32, HCCL_REDUCE_PROD));
  }
  FAILS(HCCL_E_NOT_SUPPORT, "FP64", scatter(HCCL_DATA_TYPE_FP64, kSum));
  if (IsOn("910B")) FAILS(HCCL_E_NOT_SUPPORT, "INT64", scatter(HCCL_DATA_TYPE_INT64, kSum));
  StillWorks(rank);
}

// Only rank 0 makes the first calls. They name no communicator, so they take no turn.
SCENARIO(nothing_to_move) {
  constexpr HcclDataType kBad = HCCL_DATA_TYPE_RESERVED;
  const uint64_t zeros[9] = {};
  if (rank->id == 0) {
    MUST(HcclAllReduce(nullptr, nullptr, 0, kBad, kSum, nullptr, nullptr));
    MUST(HcclReduce(nullptr, nullptr, 0, kBad, kSum, 0, nullptr, nullptr));
    MUST(HcclReduceScatter(nullptr, nullptr, 0, kBad, kSum, nullptr, nullptr));
    MUST(HcclBroadcast(nullptr, 0, kBad, 0, nullptr, nullptr));
    MUST(HcclScatter(nullptr, nullptr, 0, kBad, 0, nullptr, nullptr));
    MUST(HcclAllGather(nullptr, nullptr, 0, kBad, nullptr, nullptr));
    MUST(HcclAlltoAll(nullptr, 0, kBad, nullptr, 0, kBad, nullptr, nullptr));
    MUST(HcclSend(nullptr, 0, kBad, 1, nullptr, nullptr));
    MUST(HcclRecv(nullptr, 0, kBad, 1, nullptr, nullptr));
    HcclSendRecvItem item{};
    MUST(HcclBatchSendRecv(&item, 0, ROUTE));
    CHECK(HcclBatchSendRecv(nullptr, 0, ROUTE) == (IsOn("950") ? HCCL_SUCCESS : HCCL_E_PTR));
  }
  MUST(HcclAllGatherV(nullptr, 0, nullptr, zeros, zeros, kInt32, ROUTE));
  MUST(HcclReduceScatterV(nullptr, zeros, zeros, nullptr, 0, kInt32, kSum, ROUTE));
  MUST(HcclAllReduce(nullptr, nullptr, 0, kBad, kSum, ROUTE));
  MUST(HcclAlltoAllV(nullptr, zeros, zeros, kInt32, nullptr, zeros, zeros, kInt32, ROUTE));
  MUST(HcclAlltoAllVC(nullptr, zeros, kInt32, nullptr, kInt32, ROUTE));
  StillWorks(rank);
}

SCENARIO(exchange_between_types_of_different_sizes) {
  const uint64_t twos[] = {2, 2, 2}, evens[] = {0, 2, 4}, ones[] = {1, 1, 1}, places[] = {0, 1, 2};
  const uint32_t base = 10 * rank->id;
  const Ints x{base, base + 1, base + 2}, y(3);
  MUST(HcclAlltoAllV(x, twos, evens, HCCL_DATA_TYPE_INT16, y, ones, places, kInt32, ROUTE));
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(y[0] == rank->id && y[1] == 10 + rank->id && y[2] == 20 + rank->id);
}

SCENARIO(device_memory) {
  constexpr auto kPolicy = ACL_MEM_MALLOC_HUGE_FIRST;
  const Ints x(8);
  uint32_t host[16] = {};
  void* memory;
  FAILS(ACL_ERROR_INVALID_PARAM, "size is 0", aclrtMalloc(&memory, 0, kPolicy));
  FAILS(ACL_ERROR_RT_MEMORY_ALLOCATION, "bytes", aclrtMalloc(&memory, ~size_t{0}, kPolicy));
  FAILS(ACL_ERROR_INVALID_PARAM, "null", aclrtFree(nullptr));
  FAILS(ACL_ERROR_INVALID_PARAM, "aclrtMallocHost", aclrtFreeHost(x));
  FAILS(ACL_ERROR_INVALID_PARAM, "fit", aclrtMemcpy(x, 4, host, 8, ACL_MEMCPY_HOST_TO_DEVICE));
  MUST(aclrtMemcpy(nullptr, 0, nullptr, 0, ACL_MEMCPY_HOST_TO_DEVICE));
  MUST(aclrtMemset(x, 32, 0x11, 4));
  CHECK(x[0] == 0x11111111 && x[1] == 0);
}

SCENARIO(current_device) {
  int32_t device;
  MUST(aclrtGetDevice(&device));
  CHECK(device == int32_t(rank->id));
  CHECK(aclInit(nullptr) == ACL_ERROR_REPEAT_INITIALIZE);
  FAILS(ACL_ERROR_RT_INVALID_DEVICEID, "HCCL_CPU_DEVICES", aclrtSetDevice(4));
  StillWorks(rank);
}

SCENARIO(a_stream_of_another_device) {
  aclrtStream stream;
  MUST(aclrtSetDevice((rank->id + 1) % 3));
  MUST(aclrtCreateStream(&stream));
  FAILS(HCCL_E_PARA, "but the communicator is device", HcclBarrier(rank->comm, stream));
  FAILS(HCCL_E_PARA, "never created", HcclBarrier(stream, rank->comm));
  MUST(aclrtDestroyStream(stream));
}

SCENARIO(what_is_not_modelled) {
  void* address;
  FAILS(HCCL_E_NOT_SUPPORT, "HcclCommSuspend: not supported", HcclCommSuspend(rank->comm));
  FAILS(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "aclprofInit: not supported", aclprofInit("x", 1));
  FAILS(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "not supported",
        aclrtReserveMemAddress(&address, 1, 0, nullptr, 0));
  FAILS(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "INFNAN",
        aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION));
}
