#include "hccl/operators/collective.h"

#include <cstring>

#include "hccl/operators/methods.h"

namespace hccl_cpu {
namespace {

using launch::Operator;

Kernel OwnKernel(const Collective& call, uint32_t ranks) {
  constexpr uint64_t kLargestOneShotBytes = 64 << 10;
  if (!call.Reduces()) return FindMover(call.op, *call.type, ranks);
  if (const Kernel kernel = FindKernel(call.op, *call.type, ranks)) return kernel;
  if (!call.Is(Operator::kAllReduce)) return {};
  const bool isSmall = call.input.range.Bytes() <= kLargestOneShotBytes;
  return FindKernel(isSmall ? "all_reduce_one_shot" : "all_reduce_two_shot", *call.type, ranks);
}

Plan ChoosePlan(const Collective& call, uint32_t ranks) {
  constexpr const char* kElementwise[] = {"add", "mul", "maximum", "minimum"};
  const Dtype& type = *call.type;
  if (call.reduceOp != HCCL_REDUCE_PROD) {  // No collective kernel multiplies.
    if (const Kernel kernel = OwnKernel(call, ranks)) return {LaunchOwnKernel, kernel};
    for (const char* op : {"reduce", "all_reduce"}) {
      const Kernel kernel = call.Reduces() ? FindKernel(op, type, ranks) : Kernel{};
      if (kernel) return {ReduceForEachRank, kernel};
    }
  }
  const Kernel exchange = FindMover("all_to_all_v", type, ranks);
  if (!exchange) Throw(HCCL_E_NOT_SUPPORT, "the catalog has no kernel for it on this chip");
  if (!call.Reduces()) return {ExchangeShares, exchange};
  const bool isWhole = call.Is(Operator::kAllReduce) || call.Is(Operator::kReduce);
  return {isWhole ? FoldPartsThenCollect : FoldShares, exchange,
          FindKernel(kElementwise[call.reduceOp], type, ranks)};
}

CallRecord RecordOf(const Collective& call, const Communicator& communicator) {
  CallRecord record(call.function, call.type->enumerator);
  record.count = call.count;
  record.reduceOp = call.reduceOp;
  record.root = call.root;
  record.isDeterministic = call.Reduces() && communicator.settings.isDeterministic;
  record.isCaptured = call.isCaptured;
  // To stop a checked kernel would stop those of other communicators too.
  record.canStartEarly = call.count > 0 && !call.isCaptured && TheMachine().checks != Checks::kAll;
  return record;
}

std::unique_ptr<CallLists> ListsOf(const Collective& call, uint32_t ranks) {
  if (call.count > 0) return nullptr;
  auto lists = std::make_unique<CallLists>();
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    lists->sent[peer] = call.sent.counts[peer] * call.type->bytes;
    lists->expected[peer] = call.received.counts[peer] * call.type->bytes;
  }
  if (call.Is(Operator::kAllGatherV)) lists->displacements = call.received.displacements;
  if (call.Is(Operator::kReduceScatterV)) lists->displacements = call.sent.displacements;
  return lists;
}

// Every method works in place: with the rank's own share staying where it is.
bool WouldOverwriteInput(const Collective& call, uint32_t rank) {
  const Range input = call.input.range, output = call.output.range;
  if (input.Bytes() == 0 || output.Bytes() == 0 || !input.Overlaps(output)) return false;
  if (call.Is(Operator::kAllToAll) || call.Is(Operator::kAllToAllV) ||
      call.Is(Operator::kAllToAllVc)) {
    return true;
  }
  return input.begin + call.sent.displacements[rank] * call.type->bytes !=
         output.begin + call.received.displacements[rank] * call.type->bytes;
}

void AgreeAndRun(Communicator& communicator, Stream& stream, const Collective& call,
                 const Plan& plan) {
  Session session(communicator, stream, RecordOf(call, communicator),
                  ListsOf(call, communicator.ranks).get());
  plan.method(session, call, plan);
  session.Finish();
}

void CarryOut(Communicator& communicator, Stream& stream, const Collective& call,
              const Plan& plan) {
  const bool isRoot = call.root == communicator.rank, isBroadcast = call.Is(Operator::kBroadcast);
  if (!isBroadcast || isRoot) stream.Use({call.function}, call.input, Access::kRead);
  if (!isBroadcast || !isRoot) stream.Use({call.function}, call.output, Access::kWrite);
  if (!WouldOverwriteInput(call, communicator.rank))
    return AgreeAndRun(communicator, stream, call, plan);
  const Scratch copy(call.input.range.Bytes());
  std::memcpy(copy.whole.Data(), call.input.range.Data(), call.input.range.Bytes());
  Collective onCopy = call;
  onCopy.input.range = copy.whole;
  AgreeAndRun(communicator, stream, onCopy, plan);
}

}  // namespace

void EnqueueCollective(const Route& route, Collective&& call) {
  Communicator& communicator = *route.communicator;
  const Plan plan = ChoosePlan(call, communicator.ranks);
  call.isCaptured = route.stream->Capture() != nullptr;
  const auto kept = std::make_shared<const Collective>(std::move(call));
  communicator.Enqueue(*route.stream, kept->function, [&communicator, kept, plan](Stream& stream) {
    CarryOut(communicator, stream, *kept, plan);
  });
}

}  // namespace hccl_cpu
