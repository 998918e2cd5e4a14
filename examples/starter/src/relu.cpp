// y = x where x > 0, and slope * x elsewhere. kernels/example.toml defines T for each object.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 2048;  // Elements. Each block takes every n-th tile.

extern "C" __global__ __aicore__ void leaky_relu(GM_ADDR x, GM_ADDR y, uint64_t count,
                                                 float slope) {
  GlobalTensor<T> source, target;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
  target.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
  // A queue orders the pipes that pass a tile along. Two buffers overlap copies and arithmetic.
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, kTile * sizeof(T));
  pipe.InitBuffer(outputs, 2, kTile * sizeof(T));

  for (uint64_t first = GetBlockIdx() * kTile; first < count; first += GetBlockNum() * kTile) {
    const uint32_t length = count - first < kTile ? count - first : kTile;
    const DataCopyExtParams extent{1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0};
    LocalTensor<T> input = inputs.AllocTensor<T>();
    DataCopyPad(input, source[first], extent, {});
    inputs.EnQue(input);

    input = inputs.DeQue<T>();
    LocalTensor<T> output = outputs.AllocTensor<T>();
    LeakyRelu(output, input, static_cast<T>(slope), length);
    inputs.FreeTensor(input);
    outputs.EnQue(output);

    output = outputs.DeQue<T>();
    DataCopyPad(target[first], output, extent);
    outputs.FreeTensor(output);
  }
}
