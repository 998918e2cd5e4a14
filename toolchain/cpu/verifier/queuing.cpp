// The half of the C interface that sets up a cluster and queues its work.
#include <dlfcn.h>

#include <stdexcept>

#include "launch/kernel_launch.h"
#include "launch/tiling.h"
#include "verifier/handle.h"

namespace {

using verifier::Attempt;

std::vector<cpu_model::Grant> GrantsOf(HcclSimCluster& cluster, const HcclSimArguments& arguments) {
  std::vector<cpu_model::Grant> grants;
  for (uint32_t i = 0; i < arguments.grantCount; ++i) {
    const auto& [range, name, owner] = arguments.grants[i];
    grants.push_back({range, cpu_model::Access::kWrite, cluster.Keep(name), owner});
  }
  return grants;
}

cpu_model::Launch TiledLaunch(const cpu_model::Entry& entry, const HcclSimTiled& call,
                              uint32_t cores) {
  const std::vector<Range> tensors(call.tensors, call.tensors + call.tensorCount);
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

const char* hccl_sim_load(const char* object, const char* symbol, const Entry** entry) {
  return Attempt([&] {
    // Privately, because some symbols occur in several objects.
    void* loaded = Require(dlopen(object, RTLD_NOW | RTLD_LOCAL));
    const auto* format = static_cast<const uint32_t*>(Require(dlsym(loaded, "hccl_cpu_object")));
    if (*format != cpu_model::kObjectFormat) {
      throw std::runtime_error(std::string(object) + " was built by another release; delete it");
    }
    *entry = static_cast<const Entry*>(Require(dlsym(loaded, symbol)));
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
  config.clearFlags = from->clearFlags;
  config.rdmaBarrier = from->rdmaBarrier;
  return new HcclSimCluster(config, from->isChecked);
}

void hccl_sim_destroy(HcclSimCluster* cluster) { delete cluster; }

void hccl_sim_set_step(HcclSimCluster* cluster, uint32_t step) { cluster->step = step; }

const char* hccl_sim_set_written(HcclSimCluster* cluster, Range range, bool isWritten) {
  return Attempt([&] {
    isWritten ? cluster->machine.MarkWritten(range) : cluster->machine.MarkUnwritten(range);
  });
}

const char* hccl_sim_launch(HcclSimCluster* cluster, uint32_t rank, const Entry* entry,
                            const HcclSimArguments* arguments, uint32_t blocks) {
  return Attempt([&] {
    // Padding may follow the last parameter.
    launch::Packed block(std::max<uint64_t>(arguments->size, entry->argumentBytes));
    std::copy_n(arguments->bytes, arguments->size, block.Whole().Data());
    launch::KernelLaunch kernel(*entry, rank, GrantsOf(*cluster, *arguments));
    cpu_model::Launch own = kernel.Finish(block, blocks);
    own.runsInWaves = true;
    cluster->Enqueue(rank, std::move(own));
  });
}

const char* hccl_sim_launch_collective(HcclSimCluster* cluster, uint32_t rank, const Entry* entry,
                                       const Call* from, const HcclSimArguments* appended) {
  return Attempt([&] {
    Call call = *from;
    call.entry = entry;
    call.appended = Range::At(appended->bytes, appended->size);
    call.appendedOffset = appended->offset;
    cluster->EnqueueCall(rank, call, GrantsOf(*cluster, *appended));
  });
}

const char* hccl_sim_launch_tiled(HcclSimCluster* cluster, uint32_t rank, const Entry* entry,
                                  const HcclSimTiled* call) {
  return Attempt([&] {
    cpu_model::Launch launch = TiledLaunch(*entry, *call, cluster->config.chip.cores);
    launch.body = [body = launch.body, first = call->firstBlock] {
      if (cpu_model::Core::Running()->current.block >= first) body();
    };
    cluster->Enqueue(rank, std::move(launch));
  });
}

const char* hccl_sim_replay(HcclSimCluster* cluster, uint32_t rank) {
  return Attempt([&] { cluster->EnqueueReplay(rank); });
}

const char* hccl_sim_copy(HcclSimCluster* cluster, uint32_t rank, Range target, Range source) {
  return Attempt([&] { cluster->Enqueue(rank, cpu_model::HostCopy(rank, target.Data(), source)); });
}

const char* hccl_sim_flag_area(HcclSimCluster* cluster, uint32_t rank, bool isGraphMode,
                               Range* area) {
  return Attempt([&] { *area = cluster->host.server.FlagArea(rank, isGraphMode); });
}
