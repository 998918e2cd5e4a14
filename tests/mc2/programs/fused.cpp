// fused RANKS OBJECT ENTRY COUNT TILING...: launches the kernel four times on each rank of the
// group "tp", with an all-reduce between, which twice runs as a graph and so on the same flags.
// Rank r reads the r-th file of tiling data, or the last.
//
// Element i of rank r's input is 3 i - 7 r. The ranks' outputs go to standard output, each with
// room for RANKS x COUNT elements. The exit status is the HcclResult of the first launch to fail.
#include <hccl/hccl.h>
#include <hccl/hccl_cpu_fused.h>
#include <hccl/hccl_res.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

struct Rank {
  HcclComm comm;
  aclrtStream stream;
  std::vector<char> tiling;
  int32_t* output;
};

void Check(int result) {
  if (result != 0) std::_Exit(result);
}

std::vector<char> Contents(const char* path) {
  std::vector<char> bytes(4096);
  FILE* file = std::fopen(path, "rb");
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  std::fclose(file);
  return bytes;
}

void FillInput(HcclComm comm, int rank) {
  void* buffer;
  uint64_t bytes;
  Check(HcclGetHcclBuffer(comm, &buffer, &bytes));
  for (int i = 0; i < static_cast<int>(bytes / 16); ++i) {
    static_cast<int32_t*>(buffer)[i] = 3 * i - 7 * rank;
  }
}

void ReplayCapture(aclrtStream stream) {
  aclmdlRI graph;
  Check(aclmdlRICaptureEnd(stream, &graph));
  Check(aclmdlRIExecuteAsync(graph, stream));
}

void Finish(const Rank& rank) {
  HcclResult failure;
  aclrtSynchronizeStream(rank.stream);
  Check(HcclGetCommAsyncError(rank.comm, &failure));
  Check(failure);
}

}  // namespace

int main(int count, char** arguments) {
  const int size = std::atoi(arguments[1]), elements = std::atoi(arguments[4]);
  const size_t outputBytes = (size * elements + 1) * sizeof(int32_t);
  std::vector<Rank> ranks(size);
  const auto onEach = [&](auto act) {
    for (int r = 0; r < size; ++r) {
      Check(aclrtSetDevice(r));
      act(ranks[r], r);
    }
  };

  HcclRootInfo root;
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  std::strcpy(config.hcclCommName, "tp");
  Check(aclrtSetDevice(0));
  Check(HcclGetRootInfo(&root));
  Check(HcclGroupStart());
  onEach([&](Rank& rank, int r) {
    Check(HcclCommInitRootInfoConfig(size, &root, r, &config, &rank.comm));
    Check(aclrtCreateStream(&rank.stream));
    Check(aclrtMalloc(reinterpret_cast<void**>(&rank.output), outputBytes,
                      ACL_MEM_MALLOC_HUGE_FIRST));
    rank.tiling = Contents(arguments[5 + r < count ? 5 + r : count - 1]);
  });
  Check(HcclGroupEnd());

  for (int round = 0; round < 4; ++round) {
    onEach([&](Rank& rank, int r) {
      int32_t* last = rank.output + size * elements;
      Check(aclrtMemset(rank.output, outputBytes, 0xFF, outputBytes));
      FillInput(rank.comm, r);
      Check(HcclCpuLaunchFused(arguments[2], arguments[3], nullptr, 0, rank.tiling.data(),
                               rank.tiling.size(), rank.output, elements, rank.stream));
      const bool isGraph = round == 1 || round == 2;
      if (isGraph) Check(aclmdlRICaptureBegin(rank.stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
      Check(HcclAllReduce(last, last, 1, HCCL_DATA_TYPE_INT32, HCCL_REDUCE_SUM, rank.comm,
                          rank.stream));
      if (isGraph) ReplayCapture(rank.stream);
    });
    onEach([&](Rank& rank, int) { Finish(rank); });
    onEach([&](Rank& rank, int) { Check(rank.output[size * elements] != -size); });
  }
  onEach(
      [&](Rank& rank, int) { std::fwrite(rank.output, sizeof(int32_t), size * elements, stdout); });
}
