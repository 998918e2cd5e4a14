// The functions of AscendCL that capture a stream's work and replay it.
#include <acl/acl.h>

#include "hccl/api/guard.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/context.h"
#include "hccl/runtime/graph.h"

namespace hccl_cpu {
namespace {

std::shared_ptr<Graph> CapturedGraph(aclmdlRI handle) {
  return Handles<Graph>::Of(NotNull(handle, "the graph"), "the graph", ACL_ERROR_RT_PARAM_INVALID);
}

std::shared_ptr<Stream> StreamToCapture(aclrtStream handle) {
  if (handle) return OwnStream(handle);
  Throw(ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
        "the default stream cannot be captured; make one with aclrtCreateStream");
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return AclCall([&] {
    if (unsigned(mode) > ACL_MODEL_RI_CAPTURE_MODE_RELAXED) {
      Throw(ACL_ERROR_RT_PARAM_INVALID, "there is no mode %d", mode);
    }
    Graph::Begin(*StreamToCapture(stream), mode);
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* modelRI) {
  return AclCall([&] {
    const std::shared_ptr<Graph> graph = StreamOf(stream)->Capture();
    if (status) {
      *status = graph ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    }
    if (modelRI) *modelRI = graph ? graph->handle : nullptr;
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return AclCall([&] {
    NotNull(modelRI, "modelRI");
    *modelRI = Graph::End(*StreamToCapture(stream))->handle;
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return AclCall([&] { CapturedGraph(modelRI)->Replay(*OwnStream(stream)); });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return AclCall([&] { CapturedGraph(modelRI)->Destroy(); });
}
