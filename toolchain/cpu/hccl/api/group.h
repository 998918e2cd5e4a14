// What a thread puts off between HcclGroupStart and HcclGroupEnd.
#pragma once

#include "hccl/operators/point_to_point.h"

namespace hccl_cpu {

class CallGroup {
 public:
  enum class Kind { kInit, kCollective, kMessage };

  // The calling thread's, or null outside one.
  static CallGroup* Open();
  // Groups may nest. The outermost end does the work.
  static void Start();
  static void End();

  // Throws unless all calls of the group are of that kind.
  void Admit(Kind kind);
  void AwaitRanksLater(std::shared_ptr<Communicator> communicator);
  void Add(const Route& route, Message message);

 private:
  struct Batch {
    Route route;
    std::vector<Message> messages;
  };

  int depth_ = 0;
  std::optional<Kind> kind_;
  std::vector<std::shared_ptr<Communicator>> forming_;
  std::list<Batch> batches_;
};

}  // namespace hccl_cpu
