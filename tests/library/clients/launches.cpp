// Launches of a user's own kernels, whose object KERNELS names. A scenario whose name begins with
// "faulty" ignores every code, as many programs do.
#include <hccl/hccl_rank_graph.h>
#include <malloc.h>

#include "own_kernels.h"
#include "scenario.h"

struct AddArguments {
  void* x;
  void* y;
  int32_t addend;
};

static aclrtFuncHandle Kernel(const char* name) {
  aclrtBinHandle binary;
  aclrtFuncHandle function;
  MUST(aclrtBinaryLoadFromFile(getenv("KERNELS"), nullptr, &binary));
  MUST(aclrtBinaryGetFunction(binary, name, &function));
  return function;
}

template <typename Arguments>
static void Launch(const char* name, Arguments arguments, aclrtStream stream, uint32_t blocks = 1) {
  MUST(aclrtLaunchKernelWithHostArgs(Kernel(name), blocks, stream, nullptr, &arguments,
                                     sizeof(arguments), nullptr, 0));
}

SCENARIO(each_way_to_pass_arguments) {
  const Ints x(16);
  const aclrtFuncHandle add = Kernel("add");
  AddArguments arguments{x, x, 1};
  Launch("add", arguments, rank->stream, 2);

  arguments.addend = 20;
  void* onDevice = Malloc<char>(sizeof(arguments));
  MUST(aclrtMemcpy(onDevice, sizeof(arguments), &arguments, sizeof(arguments), ACL_MEMCPY_DEFAULT));
  MUST(aclrtLaunchKernel(add, 2, onDevice, sizeof(arguments), rank->stream));

  aclrtArgsHandle list;
  aclrtParamHandle parameter;
  arguments.addend = 300;
  MUST(aclrtKernelArgsInit(add, &list));
  MUST(aclrtKernelArgsAppendPlaceHolder(list, &parameter));
  void* data;
  MUST(aclrtKernelArgsGetPlaceHolderBuffer(list, parameter, 32, &data));
  *static_cast<int32_t*>(data) = 6;
  MUST(aclrtKernelArgsAppend(list, &arguments.y, 8, &parameter));
  MUST(aclrtKernelArgsAppend(list, &arguments.addend, 4, &parameter));
  MUST(aclrtKernelArgsFinalize(list));
  MUST(aclrtLaunchKernelWithConfig(add, 1, rank->stream, nullptr, list, nullptr));
  void* pointers[] = {&arguments.x, &arguments.y, &arguments.addend};
  MUST(aclrtLaunchKernelWithArgsArray(add, 2, rank->stream, nullptr, pointers));
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(Read(x) == 606);

  struct {
    AddArguments head;
    int32_t data[8];
  } withData{{nullptr, x, 4000}, {5}};
  aclrtPlaceHolderInfo place{0, sizeof(AddArguments)};
  MUST(aclrtLaunchKernelWithHostArgs(add, 1, rank->stream, nullptr, &withData, sizeof(withData),
                                     &place, 1));
  MUST(aclrtSynchronizeStream(rank->stream));
  CHECK(Read(x) == 4005 && x[15] == 321);
}

SCENARIO(more_blocks_than_cores) {
  if (rank->id != 0) return;
  const Ints x(8 * 100);
  Launch("add", AddArguments{x, x, 1}, rank->stream, 100);
  MUST(aclrtSynchronizeStream(rank->stream));
  for (uint32_t i = 0; i < 8 * 100; ++i) CHECK(x[i] == 1);
}

SCENARIO(bad_binaries_and_launches) {
  constexpr aclError kInvalid = ACL_ERROR_RT_PARAM_INVALID;
  static thread_local char bytes[1 << 20];
  FILE* file = fopen(getenv("KERNELS"), "rb");
  const size_t size = fread(bytes, 1, sizeof(bytes), file);
  fclose(file);
  aclrtBinHandle binary;
  aclrtFuncHandle add;
  FAILS(kInvalid, "absent.o: No such file", aclrtBinaryLoadFromFile("absent.o", nullptr, &binary));
  FAILS(kInvalid, "not a whole object", aclrtBinaryLoadFromData(bytes, size / 2, nullptr, &binary));
  const aclrtBinary image = aclrtCreateBinary(bytes, size);
  MUST(aclrtBinaryLoad(image, &binary));
  MUST(aclrtDestroyBinary(image));
  FAILS(kInvalid, "no kernel \"sub\"", aclrtBinaryGetFunction(binary, "sub", &add));
  MUST(aclrtBinaryGetFunction(binary, "add", &add));

  const auto launch = [&](uint32_t blocks, size_t argumentBytes) {
    return aclrtLaunchKernelWithHostArgs(add, blocks, nullptr, nullptr, bytes, argumentBytes,
                                         nullptr, 0);
  };
  FAILS(kInvalid, "0 blocks", launch(0, 24));
  FAILS(kInvalid, "takes 20 bytes of arguments, but is given 16", launch(1, 16));
  FAILS(kInvalid, "WithHostArgs", aclrtLaunchKernel(add, 1, bytes, 24, nullptr));
  MUST(aclrtBinaryUnLoad(binary));
  FAILS(ACL_ERROR_RT_INVALID_HANDLE, "destroyed", launch(1, 24));
}

SCENARIO(kernels_between_events_collectives_and_replays) {
  const Ints x(8), y(8);
  aclrtStream other;
  aclmdlRI graph;
  MUST(aclrtCreateStream(&other));
  MUST(aclmdlRICaptureBegin(rank->stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  Launch("add", AddArguments{x, y, 1}, rank->stream);
  Follow(other, rank->stream);
  Launch("add", AddArguments{y, x, 1}, other);
  Follow(rank->stream, other);
  MUST(HcclAllReduce(x, x, 8, kInt32, kSum, ROUTE));
  MUST(aclmdlRICaptureEnd(rank->stream, &graph));
  MUST(aclmdlRIExecuteAsync(graph, rank->stream));
  MUST(aclrtSynchronizeStream(rank->stream));
  MUST(aclmdlRIExecuteAsync(graph, other));
  MUST(aclrtSynchronizeStream(other));
  CHECK(Read(x) == 24);
}

SCENARIO(a_kernel_that_waits_for_one_on_another_stream) {
  const Ints flag(8), zeros(8);
  Launch("await", flag + 0, rank->stream);
  Launch("add", AddArguments{zeros, flag, 1}, nullptr);
  MUST(aclrtSynchronizeDevice());
}

static Gather Connect(const Rank* rank) {
  Gather call{};
  uint64_t bytes;
  HcclMemHandle registered;
  void*& flags = call.flags[call.rank = rank->id];
  CHECK(HcclEngineCtxGet(rank->comm, "flags", COMM_ENGINE_AIV, &flags, &bytes) == HCCL_E_NOT_FOUND);
  MUST(HcclEngineCtxCreate(rank->comm, "flags", COMM_ENGINE_AIV, 64, &flags));
  MUST(HcclEngineCtxGet(rank->comm, "flags", COMM_ENGINE_AIV, &flags, &bytes));
  MUST(aclrtMemset(flags, bytes, 0, bytes));
  flags = static_cast<char*>(flags) + 32;
  const CommMem memory{COMM_MEM_TYPE_DEVICE, flags, 32};
  MUST(HcclCommMemReg(rank->comm, "flags", &memory, &registered));
  FAILS(HCCL_E_PARA, "already", HcclCommMemReg(rank->comm, "flags", &memory, &registered));
  MUST(HcclGetHcclBuffer(rank->comm, &call.windows[rank->id], &bytes));

  HcclChannelDesc wanted[kRanks - 1];
  ChannelHandle channels[kRanks - 1];
  MUST(HcclChannelDescInit(wanted, kRanks - 1));
  for (uint32_t i = 0; i < kRanks - 1; ++i) {
    CommLink* links;
    uint32_t count;
    wanted[i].remoteRank = (rank->id + 1 + i) % kRanks;
    MUST(HcclRankGraphGetLinks(rank->comm, 0, rank->id, wanted[i].remoteRank, &links, &count));
    CHECK(count == 1 && links->linkAttr.linkProtocol == COMM_PROTOCOL_HCCS);
    CHECK(links->dstEndpointDesc.loc.device.devPhyId == wanted[i].remoteRank);
    wanted[i].memHandles = &registered;
    wanted[i].memHandleNum = 1;
  }
  MUST(HcclChannelAcquire(rank->comm, COMM_ENGINE_AIV, wanted, kRanks - 1, channels));
  for (uint32_t i = 0; i < kRanks - 1; ++i) {
    const uint32_t peer = wanted[i].remoteRank;
    uint32_t count;
    CommMem* memories;
    char** tags;
    MUST(HcclChannelGetHcclBuffer(rank->comm, channels[i], &call.windows[peer], &bytes));
    MUST(HcclChannelGetRemoteMems(rank->comm, channels[i], &count, &memories, &tags));
    CHECK(count == 2 && memories[1].size == 32 && strcmp(tags[1], "flags") == 0);
    call.flags[peer] = memories[1].addr;
  }
  return call;
}

static const uint32_t* GatherIds(const Rank* rank, bool waits) {
  Gather call = Connect(rank);
  call.input = Ints{10 + rank->id, 0, 0, 0, 0, 0, 0, 0};
  call.output = Ints(8 * kRanks);
  call.waits = waits;
  Launch("all_gather", call, rank->stream);
  MUST(HcclBarrier(ROUTE));  // No rank's memory may go while a peer reads it.
  aclrtSynchronizeStream(rank->stream);
  return static_cast<uint32_t*>(call.output);
}

SCENARIO(a_collective_of_ones_own) {
  const uint32_t* ids = GatherIds(rank, /*waits=*/true);
  CHECK(Read(ids) == 10 && ids[8] == 11 && ids[16] == 12);
}

SCENARIO(faulty_collective) { GatherIds(rank, /*waits=*/false); }

SCENARIO(faulty_bounds) {
  if (rank->id == 0) Launch("add", AddArguments{Ints(32), Ints(8), 1}, rank->stream, 4);
}

SCENARIO(faulty_host_pointer) {
  static int32_t onHost[8];
  if (rank->id == 0) Launch("add", AddArguments{onHost, Ints(8), 1}, rank->stream);
}

SCENARIO(faulty_order_of_kernels) {
  if (rank->id != 0) return;
  const Ints x(8), y(8), z(8);
  Launch("add", AddArguments{x, y, 1}, rank->stream);
  Launch("add", AddArguments{y, z, 1}, nullptr);
  aclrtSynchronizeDevice();
}

SCENARIO(faulty_order_of_a_copy) {
  if (rank->id != 0) return;
  const Ints x(8), y(8);
  Launch("add", AddArguments{x, y, 1}, rank->stream);
  Read(y);
}

SCENARIO(faulty_order_of_a_raw_pointer) {
  if (rank->id != 0) return;
  const Ints x(8);
  Launch("increment", x + 0, rank->stream);
  Read(x);
}

// After each finding the checks start afresh. This scenario counts the bytes that this leaves
// behind.
SCENARIO(faulty_again_and_again) {
  if (rank->id != 0) return;
  const Ints x(32), y(8);
  const aclrtFuncHandle add = Kernel("add");
  AddArguments arguments{x, y, 1};
  const auto bytesAfter = [&](int rounds) {
    for (int launch = 0; launch < 2 * rounds; ++launch) {
      const uint32_t blocks = launch % 2 ? 1 : 4;
      aclrtLaunchKernelWithHostArgs(add, blocks, rank->stream, nullptr, &arguments,
                                    sizeof(arguments), nullptr, 0);
      aclrtSynchronizeStream(rank->stream);
    }
    return mallinfo2().uordblks;
  };
  const size_t before = bytesAfter(100);
  CHECK(bytesAfter(1000) < before + 1000 * sizeof(uint64_t));
}

SCENARIO(faulty_wait) {
  if (rank->id == 0) Launch("await", Ints(8) + 0, rank->stream);
}
