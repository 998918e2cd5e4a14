// The arguments of a superkernel: three slots of the fused kernel's parameters, the first of which
// points to a block in global memory. The fused kernel may have more cores than that block names.
#pragma once

#include "layout/mesh_comm.h"
#include "layout/server_comm.h"

namespace hccl {

// The block's fields are all 8 bytes, and from `rank` on the same for all hosts.
template <uint32_t kRankField>
class SuperkernelArgs {
 public:
  AICORE_INLINE explicit SuperkernelArgs(uint64_t argsOffset) {
    const auto slots = Global<Address>(get_para_base())[argsOffset];
    block_ = slots.GetValue(0);
    input_ = slots.GetValue(1);
    output_ = slots.GetValue(2);
  }

  AICORE_INLINE Address Block() const { return block_; }
  AICORE_INLINE Address Input() const { return input_; }
  AICORE_INLINE uint64_t Field(uint32_t index) const {
    return Global<uint64_t>(block_).GetValue(index);
  }
  AICORE_INLINE uint32_t Rank() const { return Field(kRankField); }
  AICORE_INLINE uint32_t RankSize() const { return Field(kRankField + 1); }
  AICORE_INLINE uint64_t Count() const { return Field(kRankField + 2); }
  AICORE_INLINE uint32_t DataType() const { return Field(kRankField + 3); }
  AICORE_INLINE uint32_t Blocks() const { return Field(kRankField + 6); }

  AICORE_INLINE Call CallOn(const Entry& entry, const Comm& comm) const {
    Call call = EvenCall(entry, comm, input_, output_, Count());
    call.reduceOp = Field(kRankField + 5);
    return call;
  }

 private:
  Address block_;
  Address input_;
  Address output_;
};

using SuperkernelServerArgs = SuperkernelArgs<2 * kServerRanks>;
using SuperkernelMeshArgs = SuperkernelArgs<1>;

struct SuperkernelCrossnodeArgs : SuperkernelServerArgs {
  AICORE_INLINE explicit SuperkernelCrossnodeArgs(uint64_t argsOffset)
      : SuperkernelServerArgs(argsOffset) {}
};

struct SuperkernelMeshV2Args : SuperkernelMeshArgs {
  AICORE_INLINE explicit SuperkernelMeshV2Args(uint64_t argsOffset)
      : SuperkernelMeshArgs(argsOffset) {}
};

// No window size is passed. One that is not the input is the 36 MiB window, or scratch of at least
// twice the input's size.
AICORE_INLINE Call ReadCall(const Entry& entry, const SuperkernelServerArgs& args,
                            const Peers& peers) {
  const bool inputIsOneShare = entry.op == Operator::kAllReduce || entry.op == Operator::kAllGather;
  const uint64_t shares = inputIsOneShare ? 1 : args.RankSize();
  const uint64_t windowBytes = Lesser(2 * shares * args.Count() * entry.elementBytes, 36 * kMiB);
  const bool windowIsInput = peers.windows[args.Rank()] == args.Input();
  return args.CallOn(entry, ServerComm(peers, args.Rank(), args.RankSize(), args.Blocks(),
                                       windowBytes, windowIsInput));
}

AICORE_INLINE Call ReadCall(const Entry& entry, const SuperkernelServerArgs& args) {
  const AddressTable windows(args.Block(), 1);
  const AddressTable flagAreas(args.Block() + kServerRanks * sizeof(Address), 1);
  return ReadCall(entry, args, {windows, flagAreas});
}

AICORE_INLINE Call ReadCall(const Entry& entry, const SuperkernelCrossnodeArgs& args) {
  return ReadCall(entry, args, Peers::InTable(args.Field(kServerRanks + 1)));
}

AICORE_INLINE Call ReadCall(const Entry& entry, const SuperkernelMeshArgs& args,
                            const ControlParts& parts = ControlParts::OfHcomm()) {
  constexpr uint32_t kControlField = 0, kWindowBytesField = 17;
  return args.CallOn(entry, MeshComm(args.Field(kControlField), args.Rank(), args.RankSize(),
                                     args.Blocks(), args.Field(kWindowBytesField), parts));
}

AICORE_INLINE Call ReadCall(const Entry& entry, const SuperkernelMeshV2Args& args) {
  return ReadCall(entry, args, ControlParts::OfHccl());
}

}  // namespace hccl
