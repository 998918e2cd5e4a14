#include "hccl/fused/fused_call.h"

#include <cstring>

#include "hccl/base/environment.h"
#include "hccl/operators/session.h"

namespace hccl_cpu {
namespace {

// The input is in the ranks' shared memory, since some superkernels read their peers' in place.
class FusedMemory final : public launch::CommMemory {
 public:
  explicit FusedMemory(const Communicator& communicator) : shared_(communicator.member.Shared()) {}

  Range InputOf(uint32_t rank, uint64_t bytes) const {
    return Range::At(shared_.AreasOf(rank).buffer.Data(), bytes);
  }

  Range Of(uint32_t rank, launch::Area area, uint64_t bytes) override {
    const auto [flags, buffer] = shared_.AreasOf(rank);
    if (area == launch::Area::kGraphFlags) return {flags.end - bytes, flags.end};
    const uint64_t half = buffer.Bytes() / 2;
    return Range::At(buffer.Data() + half, std::min(bytes, half));
  }

 private:
  const Segment& shared_;
};

// Set as each block begins, and read before any other block can run.
thread_local const FusedCall* enteredCall;

// The host's rules launch a bare superkernel, whose one argument is the offset of its slots. This
// stands in for it, and passes the offset on as the fused kernel's last argument.
void EnterFusedKernel(const uint8_t* offset) {
  const FusedCall& call = *enteredCall;
  std::vector<uint64_t> arguments = call.addresses;
  arguments.push_back(reinterpret_cast<uint64_t>(call.tiling.data()));
  std::memcpy(&arguments.emplace_back(), offset, sizeof(uint64_t));
  cpu_model::CallEntry(*call.entry, Range::At(arguments.data(), call.entry->argumentBytes));
}

std::vector<cpu_model::Launch> FusedLaunches(const Communicator& communicator,
                                             const FusedCall& fused) {
  static constexpr cpu_model::Entry kEntry = {EnterFusedKernel, sizeof(uint64_t)};
  FusedMemory memory(communicator);
  std::vector<launch::RankArguments> ranks(communicator.ranks);
  for (uint32_t rank = 0; rank < communicator.ranks; ++rank) {
    ranks[rank].input = memory.InputOf(rank, fused.inputBytes);
  }
  ranks[communicator.rank].output = fused.output.range;

  launch::Config config{};
  config.chip = TheChip();
  config.deviceType = TheMachine().soc.deviceType;
  config.ranks = communicator.ranks;
  config.bufferBytes = MostFusedInputBytes(communicator);  // The 950's window is twice this.
  config.firstTag = 1;  // Our superkernels ignore the tag, so no launch needs an earlier one's.

  launch::Call call{};
  call.entry = &kEntry;
  call.layout = fused.superkernel->layout;
  call.op = fused.superkernel->op;
  call.ranks = ranks.data();
  call.count = fused.count;
  call.dataType = fused.type->code;
  call.elementBytes = fused.type->bytes;
  call.reduceOp = fused.reduceOp == CallRecord::kNone ? 0 : fused.reduceOp;
  call.coreLimit = communicator.ranks;
  return launch::Host(memory).Launches({config, call, communicator.rank});
}

}  // namespace

void RunFusedCall(Communicator& communicator, Stream& stream, const FusedCall& call) {
  CallRecord record(Format("fused opType %u", call.superkernel->opType).c_str(),
                    call.type->enumerator);
  record.count = call.count;
  record.reduceOp = call.reduceOp;
  Session session(communicator, stream, record);
  std::vector<cpu_model::Launch> launches = FusedLaunches(communicator, call);
  for (cpu_model::Launch& launch : launches) {
    launch.grants.push_back({Range::At(call.tiling.data(), call.tiling.size()), Access::kRead,
                             "tiling data", communicator.rank, /*isConstant=*/true});
    launch.body = [&call, superkernel = std::move(launch.body)] {
      enteredCall = &call;
      superkernel();
    };
  }
  session.Run(std::move(launches), {call.name, {}, /*isUsers=*/true});
  session.Finish();
}

}  // namespace hccl_cpu
