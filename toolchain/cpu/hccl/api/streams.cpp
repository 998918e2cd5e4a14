// The functions of AscendCL for streams and their callbacks.
#include <acl/acl.h>

#include "hccl/api/guard.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/callbacks.h"
#include "hccl/runtime/context.h"
#include "hccl/runtime/graph.h"

namespace hccl_cpu {
namespace {

double SecondsOf(int32_t milliseconds) {
  if (milliseconds < -1) Throw(ACL_ERROR_RT_PARAM_INVALID, "the timeout is %d ms", milliseconds);
  return milliseconds == -1 ? kForever : milliseconds / 1e3;
}

void Synchronize(Stream& stream, double seconds) {
  CheckNotCaptured(stream);
  if (!stream.Synchronize(seconds)) {
    Throw(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the stream is still running after %g s", seconds);
  }
  ThrowIfFailed(stream.failure->Get());
}

void CreateStream(aclrtStream* stream) {
  NotNull(stream, "stream");
  *stream = Stream::Create(CurrentContext(), CurrentDevice())->handle;
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

aclError aclrtCreateStream(aclrtStream* stream) {
  return AclCall([&] { CreateStream(stream); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flag) {
  return AclCall([&] {
    if (const uint32_t other = flag & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC)) {
      Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the flag %#x is not modelled", other);
    }
    CreateStream(stream);
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return AclCall([&] { OwnStream(NotNull(stream, "the stream"))->Destroy(); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return AclCall([&] { OwnStream(NotNull(stream, "the stream"))->Abandon(); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return AclCall([&] { Synchronize(*StreamOf(stream), kForever); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return AclCall([&] { Synchronize(*StreamOf(stream), SecondsOf(timeout)); });
}

aclError aclrtSynchronizeDevice() {
  return AclCall([] {
    const int32_t device = CurrentDevice();
    const auto streams = Handles<Stream>::All();
    for (const auto& stream : streams) {
      if (stream->device == device) stream->Synchronize();
    }
    for (const auto& stream : streams) {
      if (stream->device == device) ThrowIfFailed(stream->failure->Get());
    }
  });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return AclCall([&] {
    const std::shared_ptr<Stream> asked = StreamOf(stream);
    CheckNotCaptured(*asked);
    *NotNull(status, "status") =
        asked->Synchronize(0) ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return AclCall([&] {
    if (mode > ACL_STOP_ON_FAILURE) Throw(ACL_ERROR_INVALID_PARAM, "there is no mode %lu", mode);
    StreamOf(stream)->stopsOnFailure = mode == ACL_STOP_ON_FAILURE;
  });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return AclCall([&] { SubmitHostFunction(*OwnStream(stream), NotNull(fn, "fn"), args); });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return AclCall([&] { Subscribe(threadId, *OwnStream(stream)); });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return AclCall([&] { Unsubscribe(threadId, *OwnStream(stream)); });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return AclCall([&] {
    SubmitCallback(*OwnStream(stream), NotNull(fn, "fn"), userData,
                   blockType == ACL_CALLBACK_BLOCK);
  });
}

// Programs call it in a loop, so running out of time is not reported.
aclError aclrtProcessReport(int32_t timeout) {
  bool hasRun = false;
  const aclError result = AclCall([&] { hasRun = RunNextCallback(SecondsOf(timeout)); });
  return result != ACL_SUCCESS || hasRun ? result : ACL_ERROR_RT_REPORT_TIMEOUT;
}
