// The functions of hccl_res.h, with which a program builds a collective of its own.
#include <hccl/hccl_res.h>

#include "hccl/api/guard.h"
#include "hccl/comm/communicator.h"
#include "hccl/runtime/copies.h"

namespace hccl_cpu {
namespace {

std::string CheckedTag(const char* tag) {
  if (tag && std::strlen(tag) > HCCL_RES_TAG_MAX_LEN) {
    Throw(HCCL_E_PARA, "the tag has more than %u bytes", HCCL_RES_TAG_MAX_LEN);
  }
  return tag ? tag : "";
}

Range ContextOf(HcclComm comm, const char* tag, CommEngine engine) {
  const std::string name = CheckedTag(tag);
  if (const auto found = Communicator::Of(comm)->resources.FindContext(name, engine)) return *found;
  Throw(HCCL_E_NOT_FOUND, "there is no context \"%s\" for this engine", name.c_str());
}

void CheckChannel(const HcclChannelDesc& channel, const Communicator& communicator) {
  if (channel.header.magicWord != HCCL_CHANNEL_MAGIC_WORD) {
    Throw(HCCL_E_PARA, "a description is not initialised; pass it to HcclChannelDescInit first");
  }
  if (channel.remoteRank >= communicator.ranks || channel.remoteRank == communicator.rank) {
    Throw(HCCL_E_PARA, "remoteRank is %u; it must be another of the %u ranks", channel.remoteRank,
          communicator.ranks);
  }
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

HcclResult HcclGetHcclBuffer(HcclComm comm, void** buffer, uint64_t* size) {
  return HcclCall([&] {
    NotNull(size, "size");
    const Range whole = Communicator::Of(comm)->OwnBuffer();
    *NotNull(buffer, "buffer") = whole.Data();
    *size = whole.Bytes();
  });
}

HcclResult HcclEngineCtxCreate(HcclComm comm, const char* ctxTag, CommEngine engine, uint64_t size,
                               void** ctx) {
  return HcclCall([&] {
    NotNull(ctx, "ctx");
    if (size == 0) Throw(HCCL_E_PARA, "the size is 0");
    *ctx = Communicator::Of(comm)->resources.CreateContext(CheckedTag(ctxTag), engine, size).Data();
  });
}

// Programs ask before they create one, so a missing context is not reported.
HcclResult HcclEngineCtxGet(HcclComm comm, const char* ctxTag, CommEngine engine, void** ctx,
                            uint64_t* size) {
  std::optional<Range> found;
  const HcclResult result = HcclCall([&] {
    NotNull(ctx, "ctx");
    NotNull(size, "size");
    found = Communicator::Of(comm)->resources.FindContext(CheckedTag(ctxTag), engine);
  });
  if (!found) return result == HCCL_SUCCESS ? HCCL_E_NOT_FOUND : result;
  *ctx = found->Data();
  *size = found->Bytes();
  return HCCL_SUCCESS;
}

HcclResult HcclEngineCtxCopy(HcclComm comm, CommEngine engine, const char* ctxTag,
                             const void* srcCtx, uint64_t size, uint64_t dstCtxOffset) {
  return HcclCall([&] {
    const Range context = ContextOf(comm, ctxTag, engine);
    if (size == 0 || dstCtxOffset > context.Bytes() || size > context.Bytes() - dstCtxOffset) {
      Throw(HCCL_E_PARA, "%lu bytes at offset %lu do not fit into a context of %lu bytes", size,
            dstCtxOffset, context.Bytes());
    }
    Copy(context.Data() + dstCtxOffset, size, srcCtx, size, ACL_MEMCPY_DEFAULT, nullptr);
  });
}

HcclResult HcclEngineCtxDestroy(HcclComm comm, const char* ctxTag, CommEngine engine) {
  return HcclCall(
      [&] { Communicator::Of(comm)->resources.DestroyContext(CheckedTag(ctxTag), engine); });
}

HcclResult HcclCommMemReg(HcclComm comm, const char* memTag, const CommMem* mem,
                          HcclMemHandle* memHandle) {
  return HcclCall([&] {
    const std::string tag = CheckedTag(NotNull(memTag, "memTag"));
    NotNull(NotNull(mem, "mem")->addr, "the address");
    NotNull(memHandle, "memHandle");
    if (tag.empty() || mem->size == 0) Throw(HCCL_E_PARA, "the tag or the memory is empty");
    if (mem->type != COMM_MEM_TYPE_DEVICE) {
      Throw(mem->type == COMM_MEM_TYPE_HOST ? HCCL_E_NOT_SUPPORT : HCCL_E_PARA,
            "the type is %d; only COMM_MEM_TYPE_DEVICE is modelled", mem->type);
    }
    *memHandle = Communicator::Of(comm)->resources.Register(tag, *mem);
  });
}

HcclResult HcclChannelAcquire(HcclComm comm, CommEngine engine, const HcclChannelDesc* channelDescs,
                              uint32_t channelNum, ChannelHandle* channels) {
  return HcclCall([&] {
    const auto communicator = Communicator::Of(comm);
    NotNull(channelDescs, "channelDescs");
    NotNull(channels, "channels");
    if (channelNum == 0) Throw(HCCL_E_PARA, "channelNum is 0");
    if (engine != COMM_ENGINE_AIV) {
      Throw(HCCL_E_NOT_SUPPORT, "the engine is %d; only COMM_ENGINE_AIV is modelled", engine);
    }
    for (uint32_t i = 0; i < channelNum; ++i) CheckChannel(channelDescs[i], *communicator);
    Resources& resources = communicator->resources;
    resources.Connect(channelDescs, channelNum, communicator->settings.connectionSeconds);
    for (uint32_t i = 0; i < channelNum; ++i) {
      channels[i] = resources.ChannelTo(channelDescs[i].remoteRank);
    }
  });
}

HcclResult HcclChannelGetHcclBuffer(HcclComm comm, ChannelHandle channel, void** buffer,
                                    uint64_t* size) {
  return HcclCall([&] {
    const CommMem whole = Communicator::Of(comm)->resources.Channel(channel).memories.front();
    *NotNull(buffer, "buffer") = whole.addr;
    *NotNull(size, "size") = whole.size;
  });
}

HcclResult HcclChannelGetRemoteMems(HcclComm comm, ChannelHandle channel, uint32_t* memNum,
                                    CommMem** remoteMems, char*** memTags) {
  return HcclCall([&] {
    Resources::PeerMemory& peer = Communicator::Of(comm)->resources.Channel(channel);
    *NotNull(memNum, "memNum") = peer.memories.size();
    *NotNull(remoteMems, "remoteMems") = peer.memories.data();
    *NotNull(memTags, "memTags") = peer.tags.data();
  });
}
