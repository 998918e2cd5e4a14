#include "hccl/runtime/graph.h"

#include "hccl/base/handles.h"

namespace hccl_cpu {

void CheckNotCaptured(Stream& stream) {
  if (!stream.Capture()) return;
  Throw(ACL_ERROR_RT_STREAM_CAPTURED,
        "the stream is being captured; call aclmdlRICaptureEnd first");
}

void Graph::Begin(Stream& stream, aclmdlRICaptureMode mode) {
  CheckNotCaptured(stream);
  const std::shared_ptr<Graph> graph(new Graph(stream.context, mode));
  graph->BranchOf(stream);
  graph->handle = Handles<Graph>::Add(graph);
}

std::shared_ptr<Graph> Graph::End(Stream& stream) {
  const std::shared_ptr<Graph> graph = stream.Capture();
  if (!graph) {
    Throw(ACL_ERROR_RT_STREAM_NOT_CAPTURED,
          "the stream is not being captured; call aclmdlRICaptureBegin first");
  }
  const std::lock_guard lock(graph->mutex_);
  const std::vector<Branch>& branches = graph->branches_;
  if (branches[0].captured.get() != &stream) {
    Throw(ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "end the capture on the stream that began it");
  }
  if (graph->mode_ != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && graph->thread_ != pthread_self()) {
    Throw(ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "end the capture in the thread that began it");
  }
  graph->isCapturing_ = false;
  for (const Branch& branch : branches) branch.captured->SetCapture(nullptr);
  for (Timeline other = 1; other < branches.size(); ++other) {
    if (branches[0].clock[other] == branches[other].clock[other]) continue;
    Handles<Graph>::Remove(graph->handle);
    Throw(ACL_ERROR_RT_STREAM_UNJOINED,
          "the capture drew in the stream %p; let the first stream wait for an event at its end",
          branches[other].captured->handle);
  }
  return graph;
}

void Graph::CheckHostMayCopy(aclrtContext context) {
  for (const auto& graph : Handles<Graph>::All()) {
    const bool forbids = graph->mode_ == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL ||
                         (graph->mode_ == ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL &&
                          graph->thread_ == pthread_self());
    if (!graph->isCapturing_ || graph->context_ != context || !forbids) continue;
    Throw(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
          "a stream is being captured; make this call before aclmdlRICaptureBegin, or capture with "
          "ACL_MODEL_RI_CAPTURE_MODE_RELAXED");
  }
}

void Graph::Add(Stream& stream, Stream::Call call) {
  const std::lock_guard lock(mutex_);
  const Timeline branch = BranchOf(stream);
  branches_[branch].clock.Tick(branch);
  nodes_.push_back({branch, std::move(call)});
}

size_t Graph::AddRecord(Stream& stream) {
  const auto event = std::make_shared<Event>(/*ordersStreams=*/true, Event::EarlyWait::kPasses);
  const std::lock_guard lock(mutex_);
  const Timeline branch = BranchOf(stream);
  nodes_.push_back({branch, [event](Stream& target) { event->Record(target); }});
  records_.push_back({event, branches_[branch].clock});
  return records_.size() - 1;
}

void Graph::AddWait(Stream& stream, size_t record) {
  if (stream.Capture().get() != this) CheckNotCaptured(stream);
  const std::lock_guard lock(mutex_);
  const Timeline branch = BranchOf(stream);
  const std::shared_ptr<Event> event = records_[record].event;
  nodes_.push_back({branch, [event](Stream& target) { event->Hold(target); }});
  branches_[branch].clock.Join(records_[record].clock);
}

void Graph::Replay(Stream& stream) {
  CheckNotCaptured(stream);
  if (isCapturing_) {
    Throw(ACL_ERROR_RT_MODEL_CAPTURED, "its capture has not ended; call aclmdlRICaptureEnd first");
  }
  if (stream.context != context_) {
    Throw(ACL_ERROR_RT_MODEL_CONTEXT,
          "the graph was captured in another context than the stream's");
  }
  const std::lock_guard lock(mutex_);
  for (const auto& [branch, call] : nodes_) {
    std::shared_ptr<Stream>& own = branches_[branch].replaying;
    if (branch > 0 && !own) own = Stream::Create(stream.context, stream.device);
    call(branch > 0 ? *own : stream);
  }
}

void Graph::Destroy() {
  Handles<Graph>::Remove(handle);
  const std::lock_guard lock(mutex_);
  const bool wasCapturing = isCapturing_.exchange(false);
  for (const Branch& branch : branches_) {
    if (wasCapturing) branch.captured->SetCapture(nullptr);
    if (branch.replaying) branch.replaying->Destroy();
  }
}

Timeline Graph::BranchOf(Stream& stream) {
  for (Timeline branch = 0; branch < branches_.size(); ++branch) {
    if (branches_[branch].captured.get() == &stream) return branch;
  }
  stream.SetCapture(shared_from_this());
  branches_.push_back({stream.shared_from_this()});
  return branches_.size() - 1;
}

}  // namespace hccl_cpu
