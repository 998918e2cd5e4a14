// The calls that were captured from a stream, and from the streams that its events drew in.
#pragma once

#include <acl/acl_rt.h>
#include <pthread.h>

#include "hccl/runtime/event.h"

namespace hccl_cpu {

class Graph : public std::enable_shared_from_this<Graph> {
 public:
  // Begins a capture.
  static void Begin(Stream& stream, aclmdlRICaptureMode mode);
  static std::shared_ptr<Graph> End(Stream& stream);
  // Throws if a capture forbids this thread to copy or fill memory at once.
  static void CheckHostMayCopy(aclrtContext context);

  bool IsCapturing() const { return isCapturing_; }
  void Add(Stream& stream, Stream::Call call);
  // Returns the number by which to wait for it.
  size_t AddRecord(Stream& stream);
  // Draws the stream into the capture.
  void AddWait(Stream& stream, size_t record);

  // Other branches than the first run on streams of the graph's own.
  void Replay(Stream& stream);
  void Destroy();

  aclmdlRI handle = nullptr;

 private:
  // One captured stream. In its clock, the timelines are the branches and the steps their calls.
  struct Branch {
    std::shared_ptr<Stream> captured;
    VectorClock clock{};
    std::shared_ptr<Stream> replaying{};
  };
  struct Node {
    Timeline branch;
    Stream::Call call;
  };
  struct RecordedEvent {
    std::shared_ptr<Event> event;
    VectorClock clock;
  };

  Graph(aclrtContext context, aclmdlRICaptureMode mode) : context_(context), mode_(mode) {}
  Timeline BranchOf(Stream& stream);

  const aclrtContext context_;
  const aclmdlRICaptureMode mode_;
  const pthread_t thread_ = pthread_self();
  std::atomic<bool> isCapturing_{true};
  std::mutex mutex_;
  std::vector<Branch> branches_;
  std::vector<Node> nodes_;
  std::vector<RecordedEvent> records_;
};

// Throws if the stream is being captured, since its work then never runs.
void CheckNotCaptured(Stream& stream);

}  // namespace hccl_cpu
