// Surrounds a few statements with what they need to run: three buffers, each both in global memory
// and, already loaded, in the local buffer. Afterwards the third goes back as the result.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kBufferBytes = 32 * 1024;

template <typename T>
GlobalTensor<T> Global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <typename T>
LocalTensor<T> Buffer(uint32_t index) {
  return {TPosition::VECCALC, index * kBufferBytes, kBufferBytes / sizeof(T)};
}

template <typename In, typename Out>
struct Probe {
  Probe(GM_ADDR x, GM_ADDR y, GM_ADDR z) : x(Global<In>(x)), z(Global<Out>(z)), result_(z) {
    DataCopy(Buffer<uint8_t>(0), Global<uint8_t>(x), kBufferBytes);
    DataCopy(Buffer<uint8_t>(1), Global<uint8_t>(y), kBufferBytes);
    DataCopy(Buffer<uint8_t>(2), Global<uint8_t>(z), kBufferBytes);
    PipeBarrier<PIPE_ALL>();
  }

  ~Probe() {
    PipeBarrier<PIPE_ALL>();
    if (returnsOut) DataCopy(Global<uint8_t>(result_), Buffer<uint8_t>(2), kBufferBytes);
  }

  static constexpr uint32_t n = kBufferBytes / 8;
  const LocalTensor<In> a = Buffer<In>(0), b = Buffer<In>(1);
  const LocalTensor<Out> out = Buffer<Out>(2);
  GlobalTensor<In> x;
  GlobalTensor<Out> z;
  bool returnsOut = true;  // False for statements that write to `z` themselves.

 private:
  GM_ADDR result_;
};

#define PROBE(name, In, Out, ...)                                               \
  struct name##_probe : Probe<In, Out> {                                        \
    using T [[maybe_unused]] = In;                                              \
    using Probe::Probe;                                                         \
    void Run() { __VA_ARGS__; }                                                 \
  };                                                                            \
  extern "C" __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, GM_ADDR z) { \
    name##_probe(x, y, z).Run();                                                \
  }
