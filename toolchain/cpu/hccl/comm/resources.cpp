#include "hccl/comm/resources.h"

#include <cstring>

#include "hccl/base/handles.h"

namespace hccl_cpu {
namespace {

char bufferTag[] = "HcclBuffer";

// Moves the pages into shared memory, at the same address.
void Expose(Allocation& allocation) {
  if (allocation.isExposed.exchange(true)) return;
  for (const auto& stream : Handles<Stream>::All()) {
    if (stream->device == allocation.device) stream->Drain();
  }
  const SharedMemory shared(SharedMemory::kNew, allocation.range.Bytes());
  std::memcpy(shared.Start(), allocation.range.Data(), allocation.range.Bytes());
  shared.MapOver(allocation.range.Data());
  allocation.sharedId = shared.Id();
}

}  // namespace

Resources::~Resources() {
  for (const auto& [key, context] : contexts_) Unlist(*context.allocation);
  for (const auto& allocation : attached_) Unlist(*allocation);
}

Range Resources::CreateContext(const std::string& tag, CommEngine engine, uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (contexts_.count({tag, engine})) {
    Throw(HCCL_E_PARA, "the context \"%s\" exists already; HcclEngineCtxGet finds it", tag.c_str());
  }
  const bool isOnHost =
      engine == COMM_ENGINE_CPU || engine == COMM_ENGINE_CPU_TS || engine == COMM_ENGINE_CCU;
  const auto allocation = Allocate(bytes, MemoryKind::kLibrary, isOnHost ? kOnHost : device_,
                                   Format("context \"%s\"", tag.c_str()));
  return (contexts_[{tag, engine}] = {Range::At(allocation->range.Data(), bytes), allocation})
      .range;
}

std::optional<Range> Resources::FindContext(const std::string& tag, CommEngine engine) {
  const std::lock_guard lock(mutex_);
  const auto found = contexts_.find({tag, engine});
  return found == contexts_.end() ? std::nullopt : std::optional(found->second.range);
}

void Resources::DestroyContext(const std::string& tag, CommEngine engine) {
  const std::lock_guard lock(mutex_);
  const auto context = contexts_.extract({tag, engine});
  if (!context) Throw(HCCL_E_PARA, "there is no context \"%s\" for this engine", tag.c_str());
  Release(*context.mapped().allocation, "HcclEngineCtxDestroy");
}

HcclMemHandle Resources::Register(const std::string& tag, const CommMem& memory) {
  const Buffer buffer = FindBuffer(memory.addr, memory.size, "the memory", HCCL_E_PARA);
  if (!buffer.allocation || buffer.allocation->device != device_) {
    Throw(HCCL_E_PARA, "the memory is not on the communicator's device; take it from aclrtMalloc");
  }
  const std::lock_guard lock(mutex_);
  Registration* all = member_.OwnSlot().registrations;
  for (size_t i = 0; i < registered_.size(); ++i) {
    if (tag == all[i].tag) Throw(HCCL_E_PARA, "the tag \"%s\" is registered already", tag.c_str());
  }
  if (registered_.size() == kMostRegistrations) {
    Throw(HCCL_E_NOT_SUPPORT, "a communicator takes %u registrations", kMostRegistrations);
  }
  Registration& registration = all[registered_.size()];
  std::strcpy(registration.tag, tag.c_str());
  registration.range = buffer.range;
  registration.offset = buffer.range.begin - buffer.allocation->range.begin;
  registered_.push_back(buffer);
  return &registration;
}

// All offers go out before any answer is awaited, so the ranks may list their peers in any order.
void Resources::Connect(const HcclChannelDesc* channels, uint32_t count, double seconds) {
  const std::lock_guard lock(mutex_);
  for (uint32_t i = 0; i < count; ++i) {
    const RankSlot& slot = member_.SlotOf(channels[i].remoteRank);
    AwaitPeer(channels[i].remoteRank, [&] { return slot.presence != Presence::kAwaited; }, seconds);
    Offer(channels[i]);
  }
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t peer = channels[i].remoteRank;
    const auto &ours = member_.OwnSlot().offers[peer],
               &theirs = member_.SlotOf(peer).offers[member_.rank];
    AwaitPeer(peer, [&] { return theirs.version >= ours.version; }, seconds);
    Import(peer);
  }
}

Resources::PeerMemory& Resources::Channel(ChannelHandle handle) {
  for (uint32_t peer = 0; peer < member_.ranks; ++peer) {
    if (handle == ChannelTo(peer) && !peers_[peer].memories.empty()) return peers_[peer];
  }
  Throw(HCCL_E_PARA, "the channel is not from this communicator's HcclChannelAcquire");
}

void Resources::Offer(const HcclChannelDesc& channel) {
  RankSlot &own = member_.OwnSlot(), &peer = member_.SlotOf(channel.remoteRank);
  auto& offer = own.offers[channel.remoteRank];
  uint64_t offered = offer.registrations;
  for (uint32_t i = 0; i < channel.memHandleNum; ++i) {
    const uint64_t handle = uint64_t(NotNull(channel.memHandles, "memHandles")[i]);
    const uint64_t index = (handle - uint64_t(own.registrations)) / sizeof(Registration);
    if (index >= registered_.size()) {
      Throw(HCCL_E_PARA, "memHandles[%u] is not from this communicator's HcclCommMemReg", i);
    }
    Allocation& allocation = *registered_[index].allocation;
    allocation.peers |= Only(peer.device);
    if (peer.process != own.process) Expose(allocation);
    own.registrations[index].sharedId = allocation.sharedId;
    offered |= Only(index);
  }
  if (offer.version > 0 && offered == offer.registrations) return;
  offer.registrations = offered;
  ++offer.version;
  peer.wakeups.Notify();
}

void Resources::Import(uint32_t peer) {
  RankSlot& slot = member_.SlotOf(peer);
  const bool isElsewhere = slot.process != member_.OwnSlot().process;
  auto& [memories, tags, imported] = peers_[peer];
  if (memories.empty()) {
    Allocation& buffer = member_.Shared().BufferOf(peer);
    buffer.peers |= Only(device_);
    if (isElsewhere) buffer.isExposed = member_.Shared().BufferOf(member_.rank).isExposed = true;
    memories.push_back({COMM_MEM_TYPE_DEVICE, buffer.range.Data(), buffer.range.Bytes()});
    tags.push_back(bufferTag);
  }
  for (uint32_t index = 0; index < kMostRegistrations; ++index) {
    if (!(slot.offers[member_.rank].registrations & ~imported & Only(index))) continue;
    Registration& registration = slot.registrations[index];
    Range range = registration.range;
    if (isElsewhere) {
      const auto shared = std::make_shared<SharedMemory>(registration.sharedId, 0);
      range = Range::At(shared->Start() + registration.offset, range.Bytes());
      const std::string name = Format("memory \"%s\"", registration.tag);
      const auto& allocation = attached_.emplace_back(Adopt(range, slot.device, name, shared));
      allocation->peers |= Only(device_);
      allocation->isExposed = true;
    }
    memories.push_back({COMM_MEM_TYPE_DEVICE, range.Data(), range.Bytes()});
    tags.push_back(registration.tag);
    imported |= Only(index);
  }
}

void Resources::AwaitPeer(uint32_t peer, FunctionRef<bool> isReady, double seconds) const {
  const double end = Now() + seconds;
  for (double notice = Now() + kNoticeSeconds;
       !member_.OwnSlot().wakeups.WaitUntil(isReady, kCheckSeconds);) {
    if (const auto fate = member_.FateOf(peer); fate && !isReady()) throw *fate;
    if (Now() < std::min(notice, end)) continue;
    const std::string wait = Format(
        "%.0f s (HCCL_CONNECT_TIMEOUT) for rank %u to acquire a channel "
        "to rank %u",
        seconds, peer, member_.rank);
    if (Now() >= end) throw Error(HCCL_E_TIMEOUT, "waited " + wait);
    Report("HcclChannelAcquire will wait " + wait);
    notice = kForever;
  }
}

}  // namespace hccl_cpu
