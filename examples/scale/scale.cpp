// y = x * factor. Each block takes every n-th tile.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 256;

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, uint32_t count, float factor) {
  GlobalTensor<float> source, target;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> loaded;
  TQue<TPosition::VECOUT, 1> scaled;
  pipe.InitBuffer(loaded, 2, kTile * sizeof(float));
  pipe.InitBuffer(scaled, 2, kTile * sizeof(float));

  for (uint64_t at = GetBlockIdx() * kTile; at < count; at += GetBlockNum() * kTile) {
    const uint32_t length = count - at < kTile ? count - at : kTile;
    const DataCopyExtParams extent{1, static_cast<uint32_t>(length * sizeof(float)), 0, 0, 0};
    LocalTensor<float> in = loaded.AllocTensor<float>();
    DataCopyPad(in, source[at], extent, {});
    loaded.EnQue(in);

    in = loaded.DeQue<float>();
    LocalTensor<float> out = scaled.AllocTensor<float>();
    Muls(out, in, factor, length);
    loaded.FreeTensor(in);
    scaled.EnQue(out);

    out = scaled.DeQue<float>();
    DataCopyPad(target[at], out, extent);
    scaled.FreeTensor(out);
  }
}
