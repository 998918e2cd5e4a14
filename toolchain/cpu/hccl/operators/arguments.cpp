#include "hccl/operators/arguments.h"

#include "hccl/runtime/context.h"

namespace hccl_cpu {
namespace {

bool IsOn950() { return TheMachine().soc.generation == Generation::k950; }

bool CanReduce(uint32_t code, uint32_t reduceOp) {
  switch (code) {
    case HCCL_DATA_TYPE_INT8:
    case HCCL_DATA_TYPE_INT32:
    case HCCL_DATA_TYPE_INT64:
    case HCCL_DATA_TYPE_FP16:
    case HCCL_DATA_TYPE_FP32:
      return true;
    case HCCL_DATA_TYPE_INT16:
    case HCCL_DATA_TYPE_BFP16:
      return reduceOp != HCCL_REDUCE_PROD;
    case HCCL_DATA_TYPE_UINT64:
    case HCCL_DATA_TYPE_FP64:
      return IsOn950();
    default:
      return false;
  }
}

}  // namespace

Route::Route(HcclComm handle, aclrtStream streamHandle)
    : communicator(Communicator::Of(handle)),
      stream(StreamOf(NotNull(streamHandle, "the stream"), HCCL_E_PARA)) {
  if (stream->device == communicator->device) return;
  Throw(HCCL_E_PARA, "the stream is device %d's, but the communicator is device %d's",
        DeviceIdOf(stream->device), DeviceIdOf(communicator->device));
}

uint32_t Route::CheckedRank(uint32_t rank, const char* name) const {
  if (rank < communicator->ranks) return rank;
  Throw(HCCL_E_PARA, "%s is %u, but there are %u ranks", name, rank, communicator->ranks);
}

Buffer Route::CheckedBuffer(const void* start, uint64_t bytes, const char* name) const {
  if (bytes == 0) return {Range::At(start, 0)};
  const Buffer buffer = FindBuffer(NotNull(start, name), bytes, name, HCCL_E_PARA);
  const Allocation* allocation = buffer.allocation.get();
  const bool isWindow =
      buffer.range.Overlaps(communicator->member.Shared().AreasOf(communicator->rank).buffer);
  if (isWindow) Throw(HCCL_E_PARA, "%s must lie outside the group's buffer", name);
  if (!allocation || !allocation->IsOnDevice()) {
    Throw(HCCL_E_PARA, "%s is host memory, or is freed already; take it from aclrtMalloc", name);
  }
  if (allocation->device != communicator->device) {
    Throw(HCCL_E_PARA,
          "%s is on device %d, but the communicator on device %d; call aclrtSetDevice before "
          "aclrtMalloc",
          name, DeviceIdOf(allocation->device), DeviceIdOf(communicator->device));
  }
  return buffer;
}

uint64_t CheckedCount(uint64_t count) {
  if (count >> 35) Throw(HCCL_E_PARA, "a count is %lu; the most is 2^35 - 1", count);
  return count;
}

// The types from INT128 on are the 950's, if anyone's.
const Dtype& MovedType(uint32_t code) {
  const bool isOnChip = code < HCCL_DATA_TYPE_INT128 || (code > HCCL_DATA_TYPE_INT128 && IsOn950());
  for (const Dtype& type : kDtypes) {
    if (type.code == code && isOnChip) return type;
  }
  Throw(HCCL_E_NOT_SUPPORT, "the %s has no data type %d", TheMachine().soc.name, code);
}

const Dtype& ReducedType(uint32_t code, uint32_t reduceOp) {
  const Dtype& type = MovedType(code);
  if (reduceOp > HCCL_REDUCE_MIN) Throw(HCCL_E_NOT_SUPPORT, "there is no reduction %d", reduceOp);
  if (!CanReduce(code, reduceOp)) {
    Throw(HCCL_E_NOT_SUPPORT, "the %s has no %s of %s", TheMachine().soc.name,
          reduceOp == HCCL_REDUCE_PROD ? "product" : "reduction", type.enumerator);
  }
  return type;
}

}  // namespace hccl_cpu
