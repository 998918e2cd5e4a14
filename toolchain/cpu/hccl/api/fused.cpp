// The function of hccl_cpu_fused.h, which checks its arguments against the tiling data.
#include <hccl/hccl_cpu_fused.h>

#include "hccl/api/guard.h"
#include "hccl/fused/fused_call.h"

namespace hccl_cpu {
namespace {

void ReadElements(const Mc2CcTilingFields& block, FusedCall& call) {
  const bool reduces =
      block.opType == HCCL_CMD_ALLREDUCE || block.opType == HCCL_CMD_REDUCE_SCATTER;
  if (block.srcDataType != block.dstDataType) {
    Throw(HCCL_E_NOT_SUPPORT, "srcDataType is %u and dstDataType %u, but no superkernel converts",
          block.srcDataType, block.dstDataType);
  }
  if (reduces && block.reduceType == HCCL_REDUCE_PROD) {
    Throw(HCCL_E_NOT_SUPPORT, "no superkernel multiplies");
  }
  call.type =
      reduces ? &ReducedType(block.srcDataType, block.reduceType) : &MovedType(block.srcDataType);
  call.reduceOp = reduces ? block.reduceType : CallRecord::kNone;
}

void PlaceBuffers(const Route& route, void* recvBuf, FusedCall& call) {
  const Communicator& communicator = *route.communicator;
  const uint32_t opType = call.superkernel->opType;
  const uint64_t share = call.count * call.type->bytes, all = share * communicator.ranks;
  const bool exchanges = opType == HCCL_CMD_ALLTOALL;
  call.inputBytes = exchanges || opType == HCCL_CMD_REDUCE_SCATTER ? all : share;
  if (call.inputBytes > MostFusedInputBytes(communicator)) {
    Throw(HCCL_E_PARA,
          "the input has %lu bytes, but the buffer has room for %lu; raise HCCL_BUFFSIZE",
          call.inputBytes, MostFusedInputBytes(communicator));
  }
  call.output = route.CheckedBuffer(
      recvBuf, exchanges || opType == HCCL_CMD_ALLGATHER ? all : share, "recvBuf");
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

HcclResult HcclCpuLaunchFused(const char* object, const char* entry, void* const* arguments,
                              uint32_t argumentCount, const void* tiling, uint32_t tilingBytes,
                              void* recvBuf, uint64_t count, aclrtStream stream) {
  return HcclCall([&] {
    FusedCall call;
    const auto* bytes = static_cast<const uint8_t*>(NotNull(tiling, "tiling"));
    call.tiling.assign(bytes, bytes + tilingBytes);
    const Mc2CcTilingFields block = ReadCcTiling(call.tiling);
    const Route route(Communicator::Named(block.groupName), stream);
    Communicator& communicator = *route.communicator;
    if (communicator.ranks > kServerRanks) {
      Throw(HCCL_E_NOT_SUPPORT, "the group has %u ranks; a fused launch takes at most %u",
            communicator.ranks, kServerRanks);
    }
    if (count == 0) Throw(HCCL_E_PARA, "the count is 0");
    call.count = CheckedCount(count);
    ReadElements(block, call);

    const FusedObject loaded(NotNull(object, "object"));
    call.entry = &loaded.EntryNamed(NotNull(entry, "entry"), argumentCount);
    call.superkernel = &loaded.LinkedSuperkernel(block.opType, *call.type);
    call.name = KeptName(entry);
    PlaceBuffers(route, recvBuf, call);
    for (uint32_t i = 0; i < argumentCount; ++i) {
      void* address = NotNull(arguments, "arguments")[i];
      call.addresses.push_back(reinterpret_cast<uint64_t>(address));
      FindBuffer(address, 0, "an argument", HCCL_E_PARA);
    }
    communicator.Enqueue(*route.stream, "HcclCpuLaunchFused",
                         [&communicator, call = std::move(call)](Stream& running) {
                           RunFusedCall(communicator, running, call);
                         });
  });
}
