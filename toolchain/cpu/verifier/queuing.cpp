// The half of the C interface that sets up a cluster and queues its work.
#include <dlfcn.h>

#include <stdexcept>

#include "launch/kernel_launch.h"
#include "launch/tiling.h"
#include "verifier/handle.h"

namespace {

using cpu_model::Range;
using verifier::Attempt;

Range FromC(HcclSimRange range) { return {range.begin, range.end}; }

const cpu_model::Entry* FromC(const HcclSimEntry* entry) {
  return reinterpret_cast<const cpu_model::Entry*>(entry);
}

std::vector<cpu_model::Grant> GrantsOf(HcclSimCluster& cluster, const HcclSimArguments& arguments) {
  std::vector<cpu_model::Grant> grants;
  for (uint32_t i = 0; i < arguments.grantCount; ++i) {
    const auto& [range, name, owner] = arguments.grants[i];
    grants.push_back({FromC(range), cpu_model::Access::kWrite, cluster.Keep(name), owner});
  }
  return grants;
}

// A call, with the arrays that it points to.
struct OwnedCall : launch::Call {
  OwnedCall(const HcclSimCollective& from, uint32_t rankCount) : Call{}, batches(rankCount) {
    for (uint32_t rank = 0; rank < rankCount; ++rank) {
      const HcclSimRankArguments& own = from.ranks[rank];
      for (uint32_t i = 0; i < own.messageCount; ++i) {
        const auto& [buffer, bytes, peer, isReceive] = own.messages[i];
        batches[rank].push_back({FromC(buffer), bytes, peer, isReceive});
      }
      byRank.push_back({FromC(own.input), FromC(own.output), own.sendCounts, own.sendDisplacements,
                        own.recvCounts, own.recvDisplacements, batches[rank].data(),
                        own.messageCount, reinterpret_cast<int32_t*>(own.counters)});
    }
    ranks = byRank.data();
    layout = from.layout;
    op = from.op;
    count = from.count;
    dataType = from.dataType;
    elementBytes = from.elementBytes;
    reduceOp = from.reduceOp;
    root = from.root;
    coreLimit = from.coreLimit;
    spareCores = from.spareCores;
    servers = from.servers;
    isGraphMode = from.isGraphMode;
    startsGraph = from.startsGraph;
    isDeterministic = from.isDeterministic;
    drivesNetworkCard = from.drivesNetworkCard;
    isFusable = from.isFusable;
  }
  OwnedCall(const OwnedCall&) = delete;

  std::vector<std::vector<launch::Message>> batches;
  std::vector<launch::RankArguments> byRank;
};

cpu_model::Launch TiledLaunch(const cpu_model::Entry& entry, const HcclSimTiled& call,
                              uint32_t cores) {
  std::vector<Range> tensors;
  for (uint32_t i = 0; i < call.tensorCount; ++i) tensors.push_back(FromC(call.tensors[i]));
  const std::string_view layout = call.layout;
  if (layout == "memset") return launch::MemSetLaunch(entry, tensors, cores);
  if (tensors.size() != 3) throw std::invalid_argument("this layout takes three tensors");
  return launch::ElementwiseLaunch({&entry, tensors[0], tensors[1], tensors[2], call.elementBytes,
                                    call.blockFactor, layout == "elementwise_4word"},
                                   cores);
}

void* Require(void* found) {
  if (!found) throw std::runtime_error(dlerror());
  return found;
}

}  // namespace

const char* hccl_sim_load(const char* object, const char* symbol, const HcclSimEntry** entry) {
  return Attempt([&] {
    // Privately, because some symbols occur in several objects.
    void* loaded = Require(dlopen(object, RTLD_NOW | RTLD_LOCAL));
    const auto* format = static_cast<const uint32_t*>(Require(dlsym(loaded, "hccl_cpu_object")));
    if (*format != cpu_model::kObjectFormat) {
      throw std::runtime_error(std::string(object) + " was built by another release; delete it");
    }
    *entry = static_cast<const HcclSimEntry*>(Require(dlsym(loaded, symbol)));
  });
}

HcclSimCluster* hccl_sim_create(const HcclSimConfig* from) {
  launch::Config config{};
  config.chip = {from->cores, from->localBytes};
  config.deviceType = from->deviceType;
  config.ranks = from->ranks;
  config.seed = from->seed;
  config.bufferBytes = from->bufferBytes;
  config.firstTag = from->firstTag;
  config.clearFlags = FromC(from->clearFlags);
  config.rdmaBarrier = FromC(from->rdmaBarrier);
  return new HcclSimCluster(config, from->isChecked);
}

void hccl_sim_destroy(HcclSimCluster* cluster) { delete cluster; }

void hccl_sim_set_step(HcclSimCluster* cluster, uint32_t step) { cluster->step = step; }

const char* hccl_sim_set_written(HcclSimCluster* cluster, HcclSimRange range, bool isWritten) {
  return Attempt([&] {
    isWritten ? cluster->machine.MarkWritten(FromC(range))
              : cluster->machine.MarkUnwritten(FromC(range));
  });
}

const char* hccl_sim_launch(HcclSimCluster* cluster, uint32_t rank, const HcclSimEntry* entry,
                            const HcclSimArguments* arguments, uint32_t blocks) {
  return Attempt([&] {
    // Padding may follow the last parameter.
    launch::Packed block(std::max<uint64_t>(arguments->size, FromC(entry)->argumentBytes));
    std::copy_n(arguments->bytes, arguments->size, block.Whole().Data());
    launch::KernelLaunch kernel(*FromC(entry), rank, GrantsOf(*cluster, *arguments));
    cpu_model::Launch own = kernel.Finish(block, blocks);
    own.runsInWaves = true;
    cluster->Enqueue(rank, std::move(own));
  });
}

const char* hccl_sim_launch_collective(HcclSimCluster* cluster, uint32_t rank,
                                       const HcclSimEntry* entry, const HcclSimCollective* from,
                                       const HcclSimArguments* appended) {
  return Attempt([&] {
    OwnedCall call(*from, cluster->config.ranks);
    call.entry = FromC(entry);
    call.appended = Range::At(appended->bytes, appended->size);
    call.appendedOffset = appended->offset;
    cluster->EnqueueCall(rank, call, GrantsOf(*cluster, *appended));
  });
}

const char* hccl_sim_launch_tiled(HcclSimCluster* cluster, uint32_t rank, const HcclSimEntry* entry,
                                  const HcclSimTiled* call) {
  return Attempt([&] {
    cpu_model::Launch launch = TiledLaunch(*FromC(entry), *call, cluster->config.chip.cores);
    launch.body = [body = launch.body, first = call->firstBlock] {
      if (cpu_model::Core::Running()->current.block >= first) body();
    };
    cluster->Enqueue(rank, std::move(launch));
  });
}

const char* hccl_sim_replay(HcclSimCluster* cluster, uint32_t rank) {
  return Attempt([&] { cluster->EnqueueReplay(rank); });
}

const char* hccl_sim_copy(HcclSimCluster* cluster, uint32_t rank, HcclSimRange target,
                          HcclSimRange source) {
  return Attempt([&] {
    cluster->Enqueue(rank, cpu_model::HostCopy(rank, FromC(target).Data(), FromC(source)));
  });
}

const char* hccl_sim_flag_area(HcclSimCluster* cluster, uint32_t rank, bool isGraphMode,
                               HcclSimRange* area) {
  return Attempt([&] {
    const Range flags = cluster->host.server.FlagArea(rank, isGraphMode);
    *area = {flags.begin, flags.end};
  });
}
