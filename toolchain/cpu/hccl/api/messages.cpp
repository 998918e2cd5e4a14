// The point-to-point operators of hccl.h, and the groups that join them.
#include <hccl/hccl.h>

#include "hccl/api/group.h"
#include "hccl/api/guard.h"
#include "hccl/base/handles.h"

namespace hccl_cpu {
namespace {

Message CheckedMessage(const Route& route, const char* function, const HcclSendRecvItem& item) {
  if (item.sendRecvType != HCCL_SEND && item.sendRecvType != HCCL_RECV) {
    Throw(HCCL_E_PARA, "sendRecvType is %d, neither HCCL_SEND nor HCCL_RECV", item.sendRecvType);
  }
  const Dtype& type = MovedType(item.dataType);
  return {function,
          item.sendRecvType == HCCL_RECV,
          route.CheckedRank(item.remoteRank, "the peer"),
          &type,
          item.count,
          route.CheckedBuffer(item.buf, CheckedCount(item.count) * type.bytes, "the buffer")};
}

// It succeeds whatever its other arguments are, and waits for nobody. It is only counted, so that
// the next message cannot pair with another call than its own.
void NoteEmptyMessage(const HcclSendRecvItem& item, HcclComm comm) {
  const auto communicator = Handles<Communicator>::Find(comm);
  if (!communicator || item.remoteRank >= communicator->ranks) return;
  ++communicator->emptyMessages[item.remoteRank][item.sendRecvType == HCCL_RECV];
}

HcclResult PassOne(const char* function, const HcclSendRecvItem& item, HcclComm comm,
                   aclrtStream stream) {
  const auto pass = [&] {
    if (item.count == 0) return NoteEmptyMessage(item, comm);
    const Route route(comm, stream);
    Message message = CheckedMessage(route, function, item);
    message.emptyBefore =
        route.communicator->emptyMessages[message.peer][message.receives].exchange(0);
    if (CallGroup* group = CallGroup::Open()) return group->Add(route, message);
    if (message.peer == route.communicator->rank) {
      Throw(HCCL_E_NOT_SUPPORT, "the peer is this rank, %u; only a batch can do that",
            message.peer);
    }
    EnqueueMessages(route, function, {message});
  };
  return HcclCall(pass, function);
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank,
                    HcclComm comm, aclrtStream stream) {
  return PassOne("HcclSend", {HCCL_SEND, sendBuf, count, dataType, destRank}, comm, stream);
}

HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank,
                    HcclComm comm, aclrtStream stream) {
  return PassOne("HcclRecv", {HCCL_RECV, recvBuf, count, dataType, srcRank}, comm, stream);
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm,
                             aclrtStream stream) {
  return HcclCall([&] {
    if (itemNum == 0 && TheMachine().soc.generation == Generation::k950) return;
    if (CallGroup::Open()) {
      Throw(HCCL_E_NOT_SUPPORT, "a group takes no batch; call HcclSend and HcclRecv in it instead");
    }
    const Route route(comm, stream);
    NotNull(sendRecvInfo, "the list of items");
    std::vector<Message> messages;
    for (uint32_t i = 0; i < itemNum; ++i) {
      if (sendRecvInfo[i].count == 0) continue;
      messages.push_back(CheckedMessage(route, "HcclBatchSendRecv", sendRecvInfo[i]));
    }
    EnqueueMessages(route, "HcclBatchSendRecv", messages);
  });
}

HcclResult HcclGroupStart() {
  return HcclCall([] { CallGroup::Start(); });
}

HcclResult HcclGroupEnd() {
  return HcclCall([] { CallGroup::End(); });
}
