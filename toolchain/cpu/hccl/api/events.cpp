// The functions of AscendCL for events.
#include <acl/acl.h>

#include "hccl/api/guard.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/context.h"
#include "hccl/runtime/event.h"

namespace hccl_cpu {
namespace {

std::shared_ptr<Event> EventOf(aclrtEvent handle) {
  return Handles<Event>::Of(NotNull(handle, "the event"), "the event", ACL_ERROR_INVALID_PARAM);
}

void CreateEvent(aclrtEvent* event, uint32_t flag, Event::EarlyWait earlyWait) {
  constexpr uint32_t kModelled =
      ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;
  NotNull(event, "event");
  if (flag == 0) Throw(ACL_ERROR_RT_PARAM_INVALID, "the flag is 0; give ACL_EVENT_SYNC or another");
  if (flag & ~kModelled) {
    Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the flag %#x is not modelled", flag & ~kModelled);
  }
  *event = Handles<Event>::Add(std::make_shared<Event>(flag & ACL_EVENT_SYNC, earlyWait));
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

aclError aclrtCreateEvent(aclrtEvent* event) {
  return AclCall([&] { CreateEvent(event, ACL_EVENT_SYNC, Event::EarlyWait::kRefused); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return AclCall([&] { CreateEvent(event, flag, Event::EarlyWait::kWaits); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return AclCall([&] { CreateEvent(event, flag, Event::EarlyWait::kPasses); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return AclCall([&] {
    EventOf(event);
    Handles<Event>::Remove(event);
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return AclCall([&] { EventOf(event)->Record(*OwnStream(stream)); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return AclCall([&] {
    OwnStream(stream);
    EventOf(event)->Reset();
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return AclCall([&] { EventOf(event)->Hold(*OwnStream(stream)); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return AclCall([&] {
    const std::shared_ptr<Event> awaited = EventOf(event);
    awaited->Synchronize();
    ThrowIfFailed(awaited->Failure());
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return AclCall([&] {
    *NotNull(status, "status") = EventOf(event)->Synchronize(0)
                                     ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                     : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return AclCall([&] {
    const std::shared_ptr<Event> asked = EventOf(event);
    const bool isHolding = asked->HoldsAnyStream();
    if (!isHolding) asked->Synchronize(0);
    *NotNull(status, "status") =
        isHolding ? ACL_EVENT_WAIT_STATUS_NOT_READY : ACL_EVENT_WAIT_STATUS_COMPLETE;
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return AclCall([&] {
    *NotNull(ms, "ms") = 1e3 * (EventOf(endEvent)->Time() - EventOf(startEvent)->Time());
  });
}
