// The functions of AscendCL for streams and events.
#include <acl/acl.h>

#include "hccl/api/guard.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/device.h"
#include "hccl/runtime/event.h"

namespace hccl_cpu {
namespace {

std::shared_ptr<Event> EventOf(aclrtEvent handle) {
  if (auto event = Handles<Event>::Find(NotNull(handle, "the event"))) return event;
  Throw(ACL_ERROR_INVALID_PARAM, "the event %p is destroyed, or was never created", handle);
}

void ThrowIfFailed(const std::optional<Error>& failure) {
  if (!failure) return;
  throw Error(failure->code == HCCL_E_TIMEOUT ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT
                                              : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
              failure->what());
}

void Synchronize(Stream& stream, double seconds) {
  if (!stream.Drain(seconds)) {
    Throw(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the stream is still at work after %g s", seconds);
  }
  ThrowIfFailed(stream.TakeFailure());
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

aclError aclrtCreateStream(aclrtStream* stream) {
  return AclCall([&] {
    NotNull(stream, "stream");
    *stream = Handles<Stream>::Add(std::make_shared<Stream>(CurrentDevice()));
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return AclCall([&] {
    Stream::Of(NotNull(stream, "the stream"))->Drain();
    Handles<Stream>::Remove(stream);
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return AclCall([&] { Synchronize(*Stream::Of(stream), kForever); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return AclCall([&] {
    if (timeout < -1) Throw(ACL_ERROR_RT_PARAM_INVALID, "the timeout is %d ms", timeout);
    Synchronize(*Stream::Of(stream), timeout == -1 ? kForever : timeout / 1e3);
  });
}

aclError aclrtSynchronizeDevice() {
  return AclCall([] {
    const int32_t device = CurrentDevice();
    for (void* handle : Handles<Stream>::List()) {
      const std::shared_ptr<Stream> stream = Handles<Stream>::Find(handle);
      if (stream && stream->device == device) Synchronize(*stream, kForever);
    }
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return AclCall([&] {
    if (mode > ACL_STOP_ON_FAILURE) Throw(ACL_ERROR_INVALID_PARAM, "there is no mode %lu", mode);
    Stream::Of(stream)->stopsOnFailure = mode == ACL_STOP_ON_FAILURE;
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return AclCall([&] {
    NotNull(event, "event");
    *event = Handles<Event>::Add(std::make_shared<Event>());
  });
}

// Every event can both order streams and tell the time.
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return aclrtCreateEvent(event);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return AclCall([&] {
    EventOf(event);
    Handles<Event>::Remove(event);
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return AclCall([&] { EventOf(event)->Record(*Stream::Of(stream)); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return AclCall([&] {
    Stream::Of(stream);
    EventOf(event)->Reset();
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return AclCall([&] { EventOf(event)->Hold(*Stream::Of(stream)); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return AclCall([&] { ThrowIfFailed(EventOf(event)->Await()); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return AclCall([&] {
    *NotNull(status, "status") = EventOf(event)->IsReached() ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                             : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return AclCall([&] {
    *NotNull(ms, "ms") = 1e3 * (EventOf(endEvent)->Time() - EventOf(startEvent)->Time());
  });
}
