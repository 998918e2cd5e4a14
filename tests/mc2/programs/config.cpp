// Fills blocks with Mc2CcTilingConfig. Prints them in hexadecimal, then each call that succeeded
// or failed when it should not have.
#include "tiling/hccl/hccl_tiling.h"

#define EXPECT(result, call) \
  if ((call) != (result)) std::printf("%s is not %d\n", #call, result)

namespace {

struct Blocks {
  Mc2InitTiling init;
  uint64_t own;
  Mc2CcTiling cc[9];
};

template <typename Block>
void Print(const Block& block) {
  for (const uint8_t byte : block.reserved) std::printf("%02x", byte);
  std::puts("");
}

void RefuseBadValues(AscendC::Mc2CcTilingConfig& config) {
  EXPECT(1, config.SetOpType(0));
  EXPECT(1, config.SetOpType(21));
  EXPECT(1, config.SetReduceType(4));
  EXPECT(1, config.SetSkipLocalRankCopy(2));
  EXPECT(1, config.SetSkipBufferWindowCopy(3));
  EXPECT(1, config.SetDebugMode(0));
  EXPECT(1, config.SetDebugMode(5));
  EXPECT(1, config.SetDebugMode(249));
  EXPECT(1, config.SetGroupName(std::string(128, 'g')));
  EXPECT(1, config.SetAlgConfig(std::string(128, 'a')));
}

}  // namespace

int main() {
  Blocks blocks;
  std::memset(&blocks, 0xEE, sizeof(blocks));
  AscendC::Mc2CcTilingConfig config("tp", 2, "AllReduce=level0:ring", 3, 4, 11, 2);
  config.SetDebugMode(250);
  config.SetQueueNum(0x102);
  config.SetCommBlockNum(0x304);
  RefuseBadValues(config);
  EXPECT(1, config.GetTiling(blocks.cc[0]));
  EXPECT(0, config.GetTiling(blocks.init));
  EXPECT(0, config.GetTiling(blocks.cc[0]));

  config.SetGroupName(std::string(127, 'g'));
  config.SetOpType(7);
  config.SetAlgConfig("ReduceScatter=level0:fullmesh");
  config.SetReduceType(2, 3, 1);
  config.SetSkipLocalRankCopy(1);
  config.SetSkipBufferWindowCopy(2);
  config.SetStepSize(5);
  config.SetCommEngine(1);
  EXPECT(0, config.GetTiling(blocks.cc[1]));
  Print(blocks.init);
  Print(blocks.cc[0]);
  Print(blocks.cc[1]);

  for (int i = 2; i < 8; ++i) EXPECT(0, config.GetTiling(blocks.cc[i]));
  EXPECT(1, config.GetTiling(blocks.cc[8]));
  AscendC::Mc2CcTilingConfig tooLong(std::string(128, 'g'), 2, "AllReduce=level0:ring");
  EXPECT(0, tooLong.GetTiling(blocks.init));
  EXPECT(1, tooLong.GetTiling(blocks.cc[0]));
}
