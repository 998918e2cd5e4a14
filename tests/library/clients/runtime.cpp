// What the vendor's runtime refuses, and what it accepts, of memory, contexts, events and
// callbacks.
#include <pthread.h>

#include <vector>

#include "scenario.h"

constexpr aclError kInvalid = ACL_ERROR_RT_PARAM_INVALID;
constexpr aclError kUnsupported = ACL_ERROR_RT_FEATURE_NOT_SUPPORT;

static uint32_t* Pinned(uint32_t value) {
  void* memory;
  MUST(aclrtMallocHost(&memory, sizeof(value)));
  return static_cast<uint32_t*>(memcpy(memory, &value, sizeof(value)));
}

SCENARIO(fresh_memory_holds_a_pattern) {
  for (const size_t bytes : {size_t{1}, size_t{3} << 20, size_t{1} << 30}) {
    const uint8_t* memory = Malloc<uint8_t>(bytes);
    CHECK(memory[0] == 0xCD && memory[bytes / 2] == 0xCD && memory[bytes - 1] == 0xCD);
  }
}

SCENARIO(an_allocation_has_the_vendors_slack) {
  const size_t room = IsOn("950") ? 64 : 96;
  void* aligned;
  MUST(aclrtMemset(Malloc<char>(33), 128, 0, room));
  FAILS(kInvalid, "allocation ends after", aclrtMemset(Malloc<char>(33), 128, 0, room + 1));
  MUST(aclrtMallocAlign32(&aligned, 33, ACL_MEM_MALLOC_HUGE_FIRST));
  FAILS(kInvalid, "ends after 64", aclrtMemset(aligned, 128, 0, 65));
}

SCENARIO(a_copy_of_ordinary_memory_is_over_when_it_returns) {
  const Ints x{rank->id + 1};
  uint32_t value = 0;
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  MUST(aclrtMemcpyAsync(&value, 4, x, 4, ACL_MEMCPY_DEVICE_TO_HOST, rank->stream));
  CHECK(value == 6);
  MUST(HcclBarrier(ROUTE));
  MUST(aclrtMemcpyAsync(x, 4, std::vector<uint32_t>{7}.data(), 4, ACL_MEMCPY_HOST_TO_DEVICE,
                        rank->stream));
  CHECK(*x == 7);
}

SCENARIO(a_copy_of_pinned_memory_waits_its_turn) {
  const Ints x{0};
  Gate gate(rank->stream);
  MUST(aclrtMemcpyAsync(x, 4, Pinned(7), 4, ACL_MEMCPY_HOST_TO_DEVICE, rank->stream));
  CHECK(*x == 0);
  gate.Open();
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(*x == 7);
}

SCENARIO(freed_memory) {
  if (rank->id != 0) return;
  for (const size_t bytes : {4, 4 << 20}) {
    std::vector<char> host(bytes);
    char* freed = Malloc<char>(bytes);
    MUST(aclrtFree(freed));
    Malloc<char>(bytes);
    FAILS(kInvalid, "source is in device 0's allocation",
          aclrtMemcpy(host.data(), bytes, freed, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    FAILS(kInvalid, "freed already",
          aclrtMemcpy(freed, bytes, host.data(), bytes, ACL_MEMCPY_DEFAULT));
    FAILS(kInvalid, "freed already", aclrtMemsetAsync(freed, bytes, 0, bytes, rank->stream));
    FAILS(ACL_ERROR_INVALID_PARAM, "freed already", aclrtFree(freed));
  }
}

SCENARIO(the_direction_of_a_copy) {
  const Ints x{1};
  uint32_t a = 2, b = 3;
  FAILS(kInvalid, "make it ACL_MEMCPY_HOST_TO_DEVICE",
        aclrtMemcpy(x, 4, &a, 4, ACL_MEMCPY_DEVICE_TO_HOST));
  FAILS(kInvalid, "make it ACL_MEMCPY_HOST_TO_HOST",
        aclrtMemcpy(&b, 4, &a, 4, ACL_MEMCPY_HOST_TO_DEVICE));
  FAILS(kUnsupported, "host to host",
        aclrtMemcpyAsync(Pinned(0), 4, Pinned(1), 4, ACL_MEMCPY_HOST_TO_HOST, rank->stream));
  CHECK(*x == 1 && b == 3);
  MUST(aclrtMemcpy(&b, 4, &a, 4, ACL_MEMCPY_HOST_TO_HOST));
  MUST(aclrtMemcpy(&a, 4, x, 4, ACL_MEMCPY_DEFAULT));
  MUST(aclrtMemcpy(x, 4, Pinned(5), 4, ACL_MEMCPY_DEVICE_TO_HOST));  // The runtime corrects this.
  CHECK(b == 2 && a == 1 && *x == 5);
}

SCENARIO(another_devices_memory_and_stream) {
  if (rank->id != 0) return;
  const Ints own{7};
  MUST(aclrtSetDevice(1));
  const Ints other{0};
  FAILS(ACL_ERROR_RT_STREAM_CONTEXT, "on device 0", aclrtMemsetAsync(other, 4, 0, 4, rank->stream));
  FAILS(HCCL_E_PARA, "sendBuf is on device 1", HcclAllReduce(other, own, 1, kInt32, kSum, ROUTE));
  FAILS(HCCL_E_PARA, "recvBuf is host memory",
        HcclAllReduce(own, Pinned(0), 1, kInt32, kSum, ROUTE));
  if (!IsOn("910_93")) {
    FAILS(kInvalid, "aclrtDeviceEnablePeerAccess",
          aclrtMemcpy(other, 4, own, 4, ACL_MEMCPY_DEVICE_TO_DEVICE));
    MUST(aclrtDeviceEnablePeerAccess(0, 0));
  }
  MUST(aclrtMemcpy(other, 4, own, 4, ACL_MEMCPY_DEVICE_TO_DEVICE));
  CHECK(*other == 7);
}

SCENARIO(a_reset_ends_streams_and_memory) {
  if (rank->id != 0) return;
  aclrtStream stream;
  MUST(aclrtSetDevice(3));
  MUST(aclrtSetDevice(3));
  MUST(aclrtCreateStream(&stream));
  const Ints x(1);
  MUST(aclrtResetDevice(3));
  MUST(aclrtMemsetAsync(x, 4, 0, 4, stream));
  MUST(aclrtSetDevice(3));
  MUST(aclrtResetDeviceForce(3));
  FAILS(ACL_ERROR_RT_CONTEXT_NULL, "aclrtSetDevice", aclrtCreateStream(&stream));
  MUST(aclrtSetDevice(3));
  FAILS(ACL_ERROR_RT_STREAM_CONTEXT, "by a reset", aclrtSynchronizeStream(stream));
  FAILS(kInvalid, "by a reset", aclrtMemset(x, 4, 0, 4));
}

SCENARIO(contexts) {
  aclrtContext usual, own;
  aclrtStream stream;
  int32_t device;
  MUST(aclrtGetCurrentContext(&usual));
  FAILS(ACL_ERROR_RT_CONTEXT_NULL, "default context", aclrtDestroyContext(usual));
  MUST(aclrtCreateContext(&own, rank->id));
  MUST(aclrtCreateStream(&stream));
  MUST(aclrtGetDevice(&device));
  CHECK(device == int32_t(rank->id));
  const Ints x(1);
  FAILS(ACL_ERROR_RT_STREAM_CONTEXT, "another context", aclrtMemsetAsync(x, 4, 0, 4, rank->stream));
  MUST(aclrtDestroyContext(own));
  FAILS(kInvalid, "destroyed", aclrtSetCurrentContext(own));
  FAILS(ACL_ERROR_RT_CONTEXT_NULL, "was destroyed", aclrtGetDevice(&device));
  MUST(aclrtSetCurrentContext(usual));
  FAILS(ACL_ERROR_RT_STREAM_CONTEXT, "destroyed", aclrtSynchronizeStream(stream));
  MUST(aclrtMemset(x, 4, 0, 4));
}

SCENARIO(events_that_cannot_be_awaited) {
  aclrtEvent timing, plain, extended;
  MUST(aclrtCreateEventWithFlag(&timing, ACL_EVENT_TIME_LINE));
  MUST(aclrtRecordEvent(timing, rank->stream));
  FAILS(kUnsupported, "ACL_EVENT_SYNC", aclrtStreamWaitEvent(rank->stream, timing));
  FAILS(kUnsupported, "ACL_EVENT_SYNC", aclrtResetEvent(timing, rank->stream));
  MUST(aclrtCreateEvent(&plain));
  FAILS(kInvalid, "never recorded", aclrtStreamWaitEvent(rank->stream, plain));
  MUST(aclrtCreateEventExWithFlag(&extended, ACL_EVENT_SYNC));
  MUST(aclrtStreamWaitEvent(rank->stream, extended));
  MUST(aclrtSynchronizeStream(rank->stream));
}

SCENARIO(half_precision) {
  CHECK(aclFloatToFloat16(-1.5f) == 0xBE00 && aclFloatToFloat16(2049) == 0x6800);
  CHECK(aclFloat16ToFloat(0x7BFF) == 65504);
}

SCENARIO(queries) {
  aclrtStream stream;
  aclrtStreamStatus status;
  aclrtEventWaitStatus waits;
  aclrtRunMode mode;
  MUST(aclrtCreateStreamWithConfig(&stream, 0, ACL_STREAM_FAST_LAUNCH));
  Gate gate(stream);
  MUST(aclrtStreamQuery(stream, &status));
  MUST(aclrtQueryEventWaitStatus(gate.event, &waits));
  CHECK(status == ACL_STREAM_STATUS_NOT_READY && waits == ACL_EVENT_WAIT_STATUS_NOT_READY);
  gate.Open();
  while (status != ACL_STREAM_STATUS_COMPLETE) MUST(aclrtStreamQuery(stream, &status));
  MUST(aclrtQueryEventWaitStatus(gate.event, &waits));
  MUST(aclrtGetRunMode(&mode));
  CHECK(waits == ACL_EVENT_WAIT_STATUS_COMPLETE && mode == ACL_HOST);

  CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == ACL_SUCCESS);
  aclrtSetDevice(99);
  CHECK(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL) == ACL_ERROR_RT_INVALID_DEVICEID);
  CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == ACL_ERROR_RT_INVALID_DEVICEID);
  CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == ACL_SUCCESS);
}

SCENARIO(a_stream_that_is_destroyed_by_force_drops_only_work_that_is_stuck) {
  const Ints x{1};
  aclrtStream stream;
  aclrtEvent last;
  MUST(aclrtCreateStream(&stream));
  MUST(aclrtCreateEvent(&last));
  Gate gate(stream);
  MUST(aclrtMemsetAsync(x, 4, 0, 4, stream));
  MUST(aclrtRecordEvent(last, stream));
  MUST(aclrtDestroyStreamForce(stream));
  gate.Open();
  FAILS(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "by force", aclrtSynchronizeEvent(last));
  CHECK(*x == 1);

  MUST(aclrtCreateStream(&stream));
  MUST(aclrtMemsetAsync(x, 4, 0, 4, stream));
  MUST(aclrtDestroyStreamForce(stream));
  CHECK(Read(x) == 0);
}

SCENARIO(callbacks_run_in_the_streams_order) {
  const Ints x{1};
  const auto doubles = [](void* value) { *static_cast<uint32_t*>(value) *= 2; };
  FAILS(ACL_ERROR_RT_STREAM_NO_CB_REG, "aclrtSubscribeReport",
        aclrtLaunchCallback(doubles, x, ACL_CALLBACK_BLOCK, rank->stream));
  MUST(aclrtSubscribeReport(pthread_self(), rank->stream));
  CHECK(aclrtProcessReport(1) == ACL_ERROR_RT_REPORT_TIMEOUT);
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  MUST(aclrtLaunchCallback(doubles, x, ACL_CALLBACK_BLOCK, rank->stream));
  MUST(HcclAllReduce(x, x, 1, kInt32, kSum, ROUTE));
  MUST(aclrtLaunchHostFunc(rank->stream, doubles, x));
  MUST(aclrtProcessReport(-1));
  MUST(aclrtSynchronizeStream(rank->stream));
  MUST(aclrtUnSubscribeReport(pthread_self(), rank->stream));
  CHECK(*x == 36);
}

SCENARIO(a_barrier_orders_a_copy_from_a_peer) {
  static uint32_t* source;
  static bool isQueued;
  const Ints x(1);
  const uint32_t value = 7;
  if (rank->id == 1) source = x;
  SumOver(ROUTE, 0);
  if (rank->id == 1) {
    while (!__atomic_load_n(&isQueued, __ATOMIC_ACQUIRE)) usleep(100);
    MUST(aclrtMemcpy(x, 4, &value, 4, ACL_MEMCPY_HOST_TO_DEVICE));
  }
  MUST(HcclBarrier(ROUTE));
  if (rank->id == 0) {
    MUST(aclrtDeviceEnablePeerAccess(1, 0));
    MUST(aclrtMemcpyAsync(x, 4, source, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, rank->stream));
    __atomic_store_n(&isQueued, true, __ATOMIC_RELEASE);
  }
  SumOver(ROUTE, 0);
  CHECK(*x == (rank->id < 2 ? value : 0));
}

// Each way of waiting must count as order, or this would end with a finding.
SCENARIO(work_that_is_ordered_has_no_finding) {
  const Ints x{rank->id}, y(1);
  aclrtStream other;
  aclrtEvent event;
  aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  MUST(aclrtCreateStream(&other));
  MUST(aclrtCreateEvent(&event));
  MUST(HcclAllReduce(x, y, 1, kInt32, kSum, ROUTE));
  CHECK(Read(x) == rank->id);  // Two reads do not race.
  MUST(aclrtRecordEvent(event, rank->stream));
  MUST(aclrtStreamWaitEvent(other, event));
  MUST(HcclAllReduce(y, x, 1, kInt32, kSum, rank->comm, other));
  MUST(aclrtRecordEvent(event, other));
  while (status != ACL_EVENT_RECORDED_STATUS_COMPLETE) MUST(aclrtQueryEventStatus(event, &status));
  CHECK(Read(x) == 9);
  MUST(aclrtMemsetAsync(x, 4, 1, 2, other));
  MUST(aclrtMemsetAsync(reinterpret_cast<char*>(x + 0) + 2, 2, 2, 2, rank->stream));
  MUST(aclrtDestroyStream(other));
  MUST(aclrtSynchronizeDevice());
  CHECK(Read(x) == 0x02020101);
  MUST(aclrtFree(x));
}
