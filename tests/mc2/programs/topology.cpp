// topology RANKS [TABLE]: forms the group "tp" with a buffer of 3 MiB, and from its even ranks the
// group "even" with one of 5 MiB. Prints a line of JSON for each rank of each.
//
// Like vendor code, it finds the queries in libhccl_fwk.so by name.
#include <dlfcn.h>
#include <hccl/hccl.h>
#include <hccl/hccl_res.h>
#include <mc2_hcom_topo_info.h>
#include <sys/utsname.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#define FWK(function) reinterpret_cast<decltype(&function)>(dlsym(framework, #function))
#define EXPECT(code, call) \
  if ((call) != (code)) std::exit(std::fprintf(stderr, "%s is not %s\n", #call, #code) != 0)
#define MUST(call) EXPECT(0, call)

namespace {

using Mc2 = Mc2Hcom::MC2HcomTopology;
using std::to_string;

void* framework;

std::string List(const uint32_t* items, uint32_t count) {
  std::string text;
  for (uint32_t i = 0; i < count; ++i) text += (i ? "," : "") + to_string(items[i]);
  return "[" + text + "]";
}

// Its number, kind, own instance and the sizes of all instances.
std::string Layer(HcclComm comm, uint32_t layer) {
  CommTopo kind = COMM_TOPO_RESERVED;
  uint32_t *ranks, *sizes, rankCount, sizeCount, size;
  FWK(HcclRankGraphGetTopoTypeByLayer)(comm, layer, &kind);
  MUST(FWK(HcclRankGraphGetRanksByLayer)(comm, layer, &ranks, &rankCount));
  MUST(FWK(HcclRankGraphGetInstSizeListByLayer)(comm, layer, &sizes, &sizeCount));
  MUST(FWK(HcclRankGraphGetRankSizeByLayer)(comm, layer, &size));
  EXPECT(rankCount, size);
  return "[" + to_string(layer) + "," + to_string(kind) + "," + List(ranks, rankCount) + "," +
         List(sizes, sizeCount) + "]";
}

void Describe(const char* group, HcclComm comm) {
  HcclComm found[3];
  MUST(FWK(HcclCommGetHandleWithName)(group, &found[0]));
  MUST(FWK(HcomGetCommHandleByGroup)(group, &found[1]));
  uint64_t half, window, whole[2];
  void* buffer[2];
  MUST(Mc2::CommGetCclBufferSizeByGroup(group, &half, &found[2]));
  MUST(Mc2::CommGetGroupLocalWindowSize(group, &window));
  MUST(Mc2::CommGetHcclBufferByGroup(group, &buffer[0], &whole[0]));
  MUST(FWK(HcclGetHcclBuffer)(comm, &buffer[1], &whole[1]));
  for (HcclComm other : found) EXPECT(comm, other);
  EXPECT(true, buffer[0] == buffer[1] && whole[0] == whole[1]);
  static_cast<char*>(buffer[0])[whole[0] - 1] = 1;

  uint32_t ranks[2], mask = 99, *layers, layerCount;
  MUST(Mc2::CommGetInstSizeByGroup(group, &ranks[0]));
  MUST(FWK(HcclGetRankSize)(comm, &ranks[1]));
  EXPECT(ranks[0], ranks[1]);
  Mc2::TryGetGroupTopoType(group, &mask);
  MUST(FWK(HcclRankGraphGetLayers)(comm, &layers, &layerCount));
  std::string text;
  for (uint32_t i = 0; i < layerCount; ++i) text += (i ? "," : "") + Layer(comm, layers[i]);
  std::printf(R"({"group":"%s","ranks":%u,"mask":%u,"bytes":[%lu,%lu,%lu],"layers":[%s]})", group,
              ranks[0], mask, half, window, whole[0], text.c_str());
  std::puts("");
}

void Misuse(HcclComm comm) {
  uint32_t word = 7, *list = nullptr;
  uint64_t size = 7;
  void* address = &size;
  for (const char* group : {"nobody", static_cast<const char*>(nullptr)}) {
    const HcclResult code = group ? HCCL_E_PARA : HCCL_E_PTR;
    EXPECT(code, Mc2::CommGetInstSizeByGroup(group, &word));
    EXPECT(code, Mc2::TryGetGroupTopoType(group, &word));
    EXPECT(code, Mc2::CommGetCclBufferSizeByGroup(group, &size, &address));
    EXPECT(code, Mc2::CommGetGroupLocalWindowSize(group, &size));
    EXPECT(code, Mc2::CommGetHcclBufferByGroup(group, &address, &size));
    EXPECT(code, HcomGetCommHandleByGroup(group, &address));
  }
  EXPECT(HCCL_E_PTR, Mc2::CommGetInstSizeByGroup("tp", nullptr));
  EXPECT(HCCL_E_PTR, Mc2::TryGetGroupTopoType("tp", nullptr));
  EXPECT(HCCL_E_PTR, Mc2::CommGetCclBufferSizeByGroup("tp", &size, nullptr));
  EXPECT(HCCL_E_PTR, Mc2::CommGetGroupLocalWindowSize("tp", nullptr));
  EXPECT(HCCL_E_PTR, Mc2::CommGetHcclBufferByGroup("tp", &address, nullptr));
  EXPECT(HCCL_E_PTR, HcclGetHcclBuffer(comm, &address, nullptr));
  EXPECT(HCCL_E_PTR, HcclRankGraphGetLayers(nullptr, &list, &word));
  EXPECT(HCCL_E_PTR, HcclRankGraphGetLayers(comm, &list, nullptr));
  EXPECT(HCCL_E_PARA, HcclRankGraphGetRankSizeByLayer(comm, 9, &word));
  EXPECT(HCCL_E_PARA, HcclRankGraphGetInstSizeListByLayer(comm, 9, &list, &word));
  EXPECT(true, word == 7 && size == 7 && address == &size && list == nullptr);
}

HcclCommConfig Config(const char* name, uint32_t bufferMiB) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  std::strcpy(config.hcclCommName, name);
  config.hcclBufferSize = bufferMiB;
  return config;
}

std::vector<HcclComm> Form(uint32_t ranks, const char* table) {
  HcclCommConfig config = Config("tp", 3);
  HcclRootInfo root;
  MUST(aclrtSetDevice(0));
  MUST(HcclGetRootInfo(&root));
  std::vector<HcclComm> comms(ranks);
  MUST(HcclGroupStart());
  for (uint32_t rank = 0; rank < ranks; ++rank) {
    MUST(aclrtSetDevice(rank));
    MUST(table ? HcclCommInitClusterInfoConfig(table, rank, &config, &comms[rank])
               : HcclCommInitRootInfoConfig(ranks, &root, rank, &config, &comms[rank]));
  }
  MUST(HcclGroupEnd());
  return comms;
}

}  // namespace

int main(int, char** arguments) {
  utsname machine;
  uname(&machine);
  const std::string home = std::getenv("ASCEND_HOME_PATH");
  framework =
      dlopen((home + "/" + machine.machine + "-linux/lib64/libhccl_fwk.so").c_str(), RTLD_NOW);
  EXPECT(true, framework != nullptr);

  std::vector<HcclComm> comms = Form(std::atoi(arguments[1]), arguments[2]);
  std::vector<uint32_t> even;
  for (uint32_t rank = 0; rank < comms.size(); ++rank) {
    MUST(aclrtSetDevice(rank));
    Describe("tp", comms[rank]);
    if (rank % 2 == 0) even.push_back(rank);
  }
  Misuse(comms.back());
  for (const uint32_t rank : even) {
    HcclCommConfig config = Config("even", 5);
    HcclComm part;
    MUST(aclrtSetDevice(rank));
    MUST(HcclCreateSubCommConfig(&comms[rank], even.size(), even.data(), 1, rank / 2, &config,
                                 &part));
    Describe("even", part);
  }
}
