#include "launch/stages.h"

#include "launch/column.h"

namespace launch {
namespace {

using cpu_model::Access;

constexpr uint64_t kDataBytes = kSmallWindowBytes - kFlagAreaBytes;

Range Part(Range whole, uint64_t offset, uint64_t bytes) {
  return {whole.begin + offset, whole.begin + offset + bytes};
}

class Stages {
 public:
  Stages(ServerStream& stream, const Request& request, const Choice& choice, CommMemory& memory)
      : stream_(stream),
        request_(request),
        choice_(choice),
        memory_(memory),
        column_(request, memory) {}

  // Each halving step adds the partner's partial result to the own, in the next place of the data.
  void SmallAllReduce() {
    const uint64_t bytes = OwnSlice(request_.call.elementBytes).Bytes();
    const auto partial = [&](uint32_t rank, uint32_t steps, uint64_t shift = 0) {
      return Part(Data(rank), 2 * kMiB + steps * bytes + shift, bytes);
    };
    ServerLaunch scatter = Kernel(0, [&](uint32_t peer) { return DataGrant(peer); });
    scatter.output = partial(rank_, 0).begin;
    stream_.AddKernel(scatter);

    uint32_t steps = 0;
    for (; (1u << steps) < servers_; ++steps) {
      const Range landing = partial(rank_, steps + 1, 16 * kMiB), sum = partial(rank_, steps + 1);
      stream_.Add(column_.Step({{landing, partial(column_.RankIn(server_ ^ 1 << steps), steps)},
                                {sum, partial(rank_, steps)},
                                {sum, landing, /*reduces=*/true}}));
    }

    ServerLaunch gather = Kernel(2, [&](uint32_t peer) {
      return cpu_model::Grant{Part(Data(peer), 8 * kMiB, 8 * kMiB), Access::kWrite, "window", peer};
    });
    gather.input = partial(rank_, steps).begin;
    stream_.AddKernel(gather);
  }

  void MediumAllReduce() {
    const Range slice = OwnSlice(cpu_model::kUnitBytes);
    const auto results = [&](uint32_t rank) {
      return request_.IsGraphMode() ? request_.call.ranks[rank].output : Out(rank);
    };
    ServerLaunch scatter = Kernel(0, [&](uint32_t peer) { return DataGrant(peer); });
    scatter.output = 0;
    stream_.AddKernel(scatter);
    ReduceInColumn(Part(results(rank_), slice.begin, slice.Bytes()), slice.begin);
    ServerLaunch gather = Kernel(2, [&](uint32_t peer) {
      return cpu_model::Grant{results(peer), Access::kRead, "window", peer};
    });
    gather.input = 0;
    stream_.AddKernel(gather);
  }

  void AllGather() {
    const auto share = [&](uint32_t rank, uint32_t server) {
      return Part(Out(rank), server * bytes_, bytes_);
    };
    stream_.Add(cpu_model::HostCopy(rank_, share(rank_, server_).Data(), request_.Own().input));
    std::vector<Transfer> transfers;
    for (uint32_t server = 0; server < servers_; ++server) {
      if (server == server_) continue;
      transfers.push_back({share(rank_, server), share(column_.RankIn(server), server)});
    }
    stream_.Add(column_.Step(transfers));
    stream_.AddKernel(Kernel(0, [&](uint32_t peer) {
      return cpu_model::Grant{Out(peer), Access::kRead, "window", peer};
    }));
  }

  void ReduceScatter() {
    ServerLaunch kernel = Kernel(0, [&](uint32_t peer) { return DataGrant(peer); });
    kernel.kernel.Protect(request_.Own().output);
    stream_.AddKernel(kernel);
    ReduceInColumn(request_.Own().output, (place_ * servers_ + server_) * bytes_);
  }

  void AllToAll() {
    stream_.AddKernel(Kernel(0, [&](uint32_t peer) {
      return cpu_model::Grant{In(peer), Access::kWrite, "window", peer};
    }));
    const uint64_t serverBytes = devices_ * bytes_;
    std::vector<Transfer> transfers;
    for (uint32_t server = 0; server < servers_; ++server) {
      transfers.push_back({Part(Out(rank_), server * serverBytes, serverBytes),
                           Part(In(column_.RankIn(server)), server_ * serverBytes, serverBytes)});
    }
    transfers.push_back({request_.Own().output, Part(Out(rank_), 0, servers_ * serverBytes)});
    stream_.Add(column_.Step(transfers));
  }

 private:
  Range In(uint32_t rank) { return memory_.Of(rank, Area::kLarge, request_.config.bufferBytes); }
  Range Out(uint32_t rank) { return memory_.Of(rank, Area::kOut, request_.config.bufferBytes); }

  // The flags of these launches are the last part of the small window.
  Range Small(uint32_t rank) {
    return memory_.Of(rank, request_.IsGraphMode() ? Area::kGraphSmall : Area::kSmall,
                      kSmallWindowBytes);
  }
  Range Data(uint32_t rank) { return Part(Small(rank), 0, kDataBytes); }
  cpu_model::Grant DataGrant(uint32_t rank) {
    return {Data(rank), Access::kWrite, "small window", rank};
  }

  // This rank's slice of an all-reduce, as offsets. The last ones may be short or empty.
  Range OwnSlice(uint64_t alignment) const {
    const uint64_t step = cpu_model::RoundUp(DivideUp(bytes_, devices_), alignment);
    return {std::min(place_ * step, bytes_), std::min((place_ + 1) * step, bytes_)};
  }

  template <typename WindowOf>
  ServerLaunch Kernel(int32_t step, WindowOf windowOf) {
    ServerLaunch launch(request_, choice_);
    launch.rank = place_;
    launch.ranks = devices_;
    launch.rdmaStep = step;
    if (request_.op != Operator::kAllReduce) launch.servers = servers_;
    for (uint32_t peer = server_ * devices_; peer < (server_ + 1) * devices_; ++peer) {
      launch.AddPeer(windowOf(peer), {Part(Small(peer), kDataBytes, kFlagAreaBytes), Access::kWrite,
                                      "flag area", peer});
      launch.kernel.Allow(DataGrant(peer));
    }
    return launch;
  }

  void ReduceInColumn(Range result, uint64_t offsetInData) {
    std::vector<Transfer> transfers;
    for (uint32_t server = 0; server < servers_; ++server) {
      const Range operand = Part(Data(column_.RankIn(server)), offsetInData, result.Bytes());
      transfers.push_back({result, operand, /*reduces=*/server > 0});
    }
    stream_.Add(column_.Step(transfers));
  }

  ServerStream& stream_;
  const Request& request_;
  const Choice& choice_;
  CommMemory& memory_;
  const Column column_;
  const uint32_t rank_ = request_.rank;
  const uint32_t servers_ = request_.call.servers;
  const uint32_t devices_ = request_.Ranks() / servers_;
  const uint32_t server_ = rank_ / devices_;
  const uint32_t place_ = rank_ % devices_;
  const uint64_t bytes_ = request_.Bytes();
};

}  // namespace

void AddStages(ServerStream& stream, const Request& request, const Choice& choice,
               CommMemory& memory) {
  // The host's own transfers go unchecked, so a call that it refuses would overrun its buffers.
  if (choice.refusal) throw std::invalid_argument(choice.refusal);
  if (request.config.bufferBytes < choice.leastBufferBytes) {
    throw std::invalid_argument("the buffer is too small for a call across 910B servers");
  }
  Stages stages(stream, request, choice, memory);
  switch (request.op) {
    case Operator::kAllReduce:
      return choice.route == Route::kSmallStages ? stages.SmallAllReduce()
                                                 : stages.MediumAllReduce();
    case Operator::kAllGather:
      return stages.AllGather();
    case Operator::kReduceScatter:
      return stages.ReduceScatter();
    default:
      return stages.AllToAll();
  }
}

}  // namespace launch
