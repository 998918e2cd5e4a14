#include "hccl/operators/methods.h"

#include <algorithm>
#include <cstring>

#include "numbers/numbers.h"

namespace hccl_cpu {
namespace {

// What a composed operator handles at a time for each rank, which bounds the memory that it takes.
constexpr uint64_t kChunkBytes = 256 << 10;

// Part of a buffer, in elements.
Range PartOf(Range buffer, uint64_t first, uint64_t count, const Dtype& type) {
  return {buffer.begin + first * type.bytes, buffer.begin + (first + count) * type.bytes};
}

// How much of `count` elements lies in the stretch that starts at `first`.
uint64_t Within(uint64_t count, uint64_t first, uint64_t stretch) {
  return std::min(stretch, count - std::min(count, first));
}

uint64_t Largest(const Session& session, const Shares& shares) {
  return *std::max_element(shares.counts.begin(),
                           shares.counts.begin() + session.communicator.ranks);
}

void Exchange(Session& session, const Plan& plan, const Dtype& type, Range input,
              const Shares& sent, Range output, const Shares& received) {
  KernelCall exchange{plan.kernel, &type, input, output};
  exchange.sent = &sent;
  exchange.received = &received;
  session.Run(exchange);
}

cpu_model::Type TypeOnHost(const Dtype& type) {
  using cpu_model::Type;
  switch (type.code) {
    case HCCL_DATA_TYPE_INT8:
      return Type::kInt8;
    case HCCL_DATA_TYPE_INT32:
      return Type::kInt32;
    case HCCL_DATA_TYPE_INT64:
      return Type::kInt64;
    case HCCL_DATA_TYPE_UINT64:
      return Type::kUint64;
    case HCCL_DATA_TYPE_FP16:
      return Type::kHalf;
    case HCCL_DATA_TYPE_FP32:
      return Type::kFloat;
    case HCCL_DATA_TYPE_FP64:
      return Type::kDouble;
    default:
      Throw(HCCL_E_NOT_SUPPORT, "the catalog has no kernel that reduces %s", type.enumerator);
  }
}

void CombinePair(Session& session, const Collective& call, const Plan& plan, Range x, Range y,
                 Range result) {
  using cpu_model::Operation;
  constexpr Operation kOperations[] = {Operation::kAdd, Operation::kMul, Operation::kMax,
                                       Operation::kMin};
  if (plan.elementwise) {
    Launcher& launcher = session.communicator.ForAllRanks();
    session.Run({launcher.Elementwise(plan.elementwise, *call.type, x, y, result)});
  } else {
    cpu_model::CombineArrays(kOperations[call.reduceOp], TypeOnHost(*call.type), result.Data(),
                             x.Data(), y.Data(), result.Bytes() / call.type->bytes);
  }
}

// Sends each rank its share of the input, and reduces what this one gets into `result`.
void Fold(Session& session, const Collective& call, const Plan& plan, const Shares& sent,
          Range result) {
  const Dtype& type = *call.type;
  const uint32_t ranks = session.communicator.ranks;
  const uint64_t count = sent.counts[session.communicator.rank];
  Shares received;
  for (uint32_t peer = 0; peer < ranks; ++peer) {
    received.counts[peer] = count;
    received.displacements[peer] = peer * count;
  }
  const Scratch operands(ranks * result.Bytes());
  Exchange(session, plan, type, call.input.range, sent, operands.whole, received);
  if (count == 0) return;
  if (ranks == 1) std::memcpy(result.Data(), operands.whole.Data(), result.Bytes());
  for (uint32_t peer = 1; peer < ranks; ++peer) {
    CombinePair(session, call, plan, peer == 1 ? PartOf(operands.whole, 0, count, type) : result,
                PartOf(operands.whole, peer * count, count, type), result);
  }
}

KernelCall Reduction(const Session& session, const Collective& call, const Plan& plan, Range input,
                     Range output) {
  KernelCall reduction{plan.kernel, call.type, input, output};
  reduction.reduceOp = call.reduceOp;
  reduction.isDeterministic = session.communicator.settings.isDeterministic;
  return reduction;
}

}  // namespace

void LaunchOwnKernel(Session& session, const Collective& call, const Plan& plan) {
  const Range input = call.input.range, output = call.output.range;
  KernelCall own = call.Reduces() ? Reduction(session, call, plan, input, output)
                                  : KernelCall{plan.kernel, call.type, input, output};
  own.count = std::max({call.count, Largest(session, call.sent), Largest(session, call.received)});
  if (call.root != CallRecord::kNone) own.root = call.root;
  own.sent = &call.sent;
  own.received = &call.received;
  own.countMatrix = call.countMatrix.empty() ? nullptr : call.countMatrix.data();
  // On a server, peers then read each other's input in place, so it must be in shared memory.
  const uint64_t allShares = call.count * call.type->bytes * session.communicator.ranks;
  const Range staging = session.communicator.ForAllRanks().GraphInput(session.communicator.rank);
  own.isGraphMode = session.AreAllCaptured() && call.count > 0 && allShares <= staging.Bytes();
  if (own.isGraphMode && TheMachine().soc.generation != Generation::k950) {
    std::memcpy(staging.Data(), input.Data(), input.Bytes());
    own.input = Range::At(staging.Data(), input.Bytes());
  }
  Launcher& launcher = session.communicator.ForAllRanks();
  session.Run(call.count > 0 && !own.isGraphMode ? launcher.CachedLaunches(own)
                                                 : launcher.Launches(own));
}

void ReduceForEachRank(Session& session, const Collective& call, const Plan& plan) {
  const Dtype& type = *call.type;
  const uint32_t ranks = session.communicator.ranks;
  const uint64_t chunk = std::min(ranks * kChunkBytes / type.bytes, Largest(session, call.sent));
  const Scratch unwanted(chunk * type.bytes);
  for (uint32_t root = 0; root < ranks; ++root) {
    for (uint64_t first = 0; first < call.sent.counts[root]; first += chunk) {
      const uint64_t count = Within(call.sent.counts[root], first, chunk);
      const bool isRoot = root == session.communicator.rank;
      KernelCall reduction =
          Reduction(session, call, plan,
                    PartOf(call.input.range, call.sent.displacements[root] + first, count, type),
                    isRoot ? PartOf(call.output.range, first, count, type) : unwanted.whole);
      reduction.count = count;
      reduction.root = root;
      session.Run(reduction);
    }
  }
}

void ExchangeShares(Session& session, const Collective& call, const Plan& plan) {
  Exchange(session, plan, *call.type, call.input.range, call.sent, call.output.range,
           call.received);
}

void FoldShares(Session& session, const Collective& call, const Plan& plan) {
  const uint64_t chunk = kChunkBytes / call.type->bytes;
  for (uint64_t first = 0; first < Largest(session, call.sent); first += chunk) {
    Shares sent;
    for (uint32_t peer = 0; peer < session.communicator.ranks; ++peer) {
      sent.counts[peer] = Within(call.sent.counts[peer], first, chunk);
      sent.displacements[peer] = call.sent.displacements[peer] + first;
    }
    const uint64_t own = sent.counts[session.communicator.rank];
    Fold(session, call, plan, sent, PartOf(call.output.range, first, own, *call.type));
  }
}

// Each rank reduces one part of a stretch, and sends that to the ranks that want the result.
void FoldPartsThenCollect(Session& session, const Collective& call, const Plan& plan) {
  const Dtype& type = *call.type;
  const uint32_t rank = session.communicator.rank, ranks = session.communicator.ranks;
  const uint64_t step = std::min(kChunkBytes / type.bytes, launch::DivideUp(call.count, ranks));
  const auto wantsResult = [&](uint32_t peer) { return call.sent.counts[peer] > 0; };
  const Scratch reduced(step * type.bytes);
  for (uint64_t first = 0; first < call.count; first += ranks * step) {
    Shares parts, offered;
    for (uint32_t peer = 0; peer < ranks; ++peer) {
      parts.displacements[peer] = first + peer * step;
      parts.counts[peer] = Within(call.count, parts.displacements[peer], step);
    }
    for (uint32_t peer = 0; peer < ranks; ++peer) {
      offered.counts[peer] = wantsResult(peer) ? parts.counts[rank] : 0;
    }
    Fold(session, call, plan, parts, PartOf(reduced.whole, 0, parts.counts[rank], type));
    Exchange(session, plan, type, reduced.whole, offered, call.output.range,
             wantsResult(rank) ? parts : Shares());
  }
}

}  // namespace hccl_cpu
