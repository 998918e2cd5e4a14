#include "hccl/api/group.h"

namespace hccl_cpu {
namespace {

thread_local std::unique_ptr<CallGroup> openGroup;

}  // namespace

CallGroup* CallGroup::Open() { return openGroup.get(); }

void CallGroup::Start() {
  if (!openGroup) openGroup = std::make_unique<CallGroup>();
  ++openGroup->depth_;
}

void CallGroup::End() {
  if (!openGroup) Throw(HCCL_E_NOT_SUPPORT, "this thread has not called HcclGroupStart");
  if (--openGroup->depth_ > 0) return;
  const std::unique_ptr<CallGroup> group = std::move(openGroup);
  for (const auto& communicator : group->forming_) communicator->AwaitAllRanks();
  for (const Batch& batch : group->batches_) {
    EnqueueMessages(batch.route, "HcclGroupEnd", batch.messages);
  }
}

void CallGroup::Admit(Kind kind) {
  if (kind_.value_or(kind) != kind) {
    Throw(HCCL_E_NOT_SUPPORT,
          "a group takes calls of one kind: Init calls, collectives, or sends and receives; give "
          "this call a group of its own");
  }
  kind_ = kind;
}

void CallGroup::AwaitRanksLater(std::shared_ptr<Communicator> communicator) {
  forming_.push_back(std::move(communicator));
}

void CallGroup::Add(const Route& route, Message message) {
  Admit(Kind::kMessage);
  for (Batch& batch : batches_) {
    // Otherwise one batch would be queued behind another, whose peers may be waiting for it.
    const bool isSame = batch.route.communicator == route.communicator;
    if (isSame != (batch.route.stream == route.stream)) {
      Throw(HCCL_E_NOT_SUPPORT,
            "within a group, each communicator must have one stream of its own");
    }
    if (isSame) return batch.messages.push_back(std::move(message));
  }
  batches_.push_back({route, {std::move(message)}});
}

}  // namespace hccl_cpu
