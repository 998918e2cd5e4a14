// Printing, assertions and the clock.
#pragma once

#include "ascendc/tensor.h"

#define CPU_MODEL_ASSERT(holds) \
  ((holds) ? void()             \
           : cpu_model::Refuse("trap", "the assertion failed: " #holds, cpu_model::Site::Here()))

// The device leaves these two out, and the vendor's CPU debug mode checks them.
#ifndef ASSERT
#define ASSERT CPU_MODEL_ASSERT
#endif
#define ASCENDC_ASSERT(holds, ...) CPU_MODEL_ASSERT(holds)

#if __CCE_AICORE__ != 100
#define ascendc_assert(holds, ...) CPU_MODEL_ASSERT(holds)
#ifndef assert
#define assert ascendc_assert
#endif
#endif

namespace cpu_model {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP + 0 == 0
constexpr bool kPrints = false;
#else
constexpr bool kPrints = true;
#endif

template <typename T>
auto Printable(T value) {
  if constexpr (kTypeOf<T> == Type::kHalf || kTypeOf<T> == Type::kBfloat16) {
    return double{value};
  } else {
    return value;
  }
}

template <typename T>
T Printable(Field<T> field) {
  return field;
}

}  // namespace cpu_model

namespace AscendC {

// Host code in the same file may reach it too, and ASCENDC_DUMP does not silence that.
template <typename... Values>
void printf(const char* format, Values... values) {
  static_assert(cpu_model::kWhenUsed < cpu_model::table::printf != 0, Values... >,
                "this architecture has no printf");
  if (cpu_model::kPrints || !cpu_model::IsInKernel()) {
    cpu_model::Print(format, cpu_model::Printable(values)...);
  }
}

template <typename... Values>
void PRINTF(const char* format, Values... values) {
  AscendC::printf(format, values...);
}

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

struct ShapeInfo {
  ShapeInfo() {}
  ShapeInfo(uint8_t dimensions, const uint32_t* lengths, DataFormat format = DataFormat::ND)
      : shapeDim(dimensions), dataFormat(format) {
    for (uint8_t i = 0; i < dimensions && i < 8; ++i) shape[i] = lengths[i];
  }

  uint8_t shapeDim = 0;
  uint32_t shape[8] = {};
  DataFormat dataFormat = DataFormat::ND;
};

// With a shape, each row gets a line.
template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count,
                const ShapeInfo& shape = {}, Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(DumpTensor, T);
  static_assert(cpu_model::kTypeOf<T> < cpu_model::Type::kInt4,
                "DumpTensor is not modelled for this type");
  if (!cpu_model::kPrints) return;
  const uint32_t columns = shape.shapeDim ? shape.shape[(shape.shapeDim - 1) % 8] : count;
  if constexpr (__is_same(Tensor<T>, GlobalTensor<T>)) {
    cpu_model::Dump(cpu_model::kTypeOf<T>, {}, tensor.Operand(), count, columns, label, site);
  } else {
    cpu_model::Dump(cpu_model::kTypeOf<T>, tensor.Operand(), 0, count, columns, label, site);
  }
}

template <typename Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t first, uint32_t count,
                     Site site = Site::Here()) {
  DumpTensor(tensor[first], label, count, {}, site);
}

template <typename Use = void>
void Trap(Site site = Site::Here()) {
  CPU_MODEL_REQUIRE(Trap, Use);
  cpu_model::Trap(site);
}

template <typename Use = void>
int64_t GetSystemCycle() {
  CPU_MODEL_REQUIRE(GetSystemCycle, Use);
  return cpu_model::Cycle();
}

}  // namespace AscendC

using AscendC::printf;
