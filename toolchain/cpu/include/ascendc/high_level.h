// Element-wise calls and reductions of the high-level API. The vendor builds each from many
// instructions; the model gives the nearest value instead.
#pragma once

#include "ascendc/repeats.h"

namespace cpu_model {

constexpr uint32_t kWholeTensor = ~0u;

template <typename T>
void Routine(const Call& call, Function function, const AscendC::LocalTensor<T>& dst,
             const AscendC::LocalTensor<T>& src, const Operand& second, Local work,
             uint32_t count) {
  if (count == kWholeTensor) count = src.GetSize();
  Compute(call, function, Of(dst), Of(src), second, {count});
  FinishRoutine(call, work, count * sizeof(T));
}

}  // namespace cpu_model

namespace AscendC {

// Without a work tensor, the device takes what is left of the local buffer.
#define CPU_MODEL_ROUTINE(Name, function)                                               \
  template <typename T, bool... kOptions>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                       \
            const LocalTensor<uint8_t>& work, uint32_t count = cpu_model::kWholeTensor, \
            Site site = Site::Here()) {                                                 \
    CPU_MODEL_BEGIN(Name, T);                                                           \
    Routine(call, cpu_model::Function::function, dst, src, {}, work.Operand(), count);  \
  }                                                                                     \
  template <typename T, bool... kOptions>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                       \
            uint32_t count = cpu_model::kWholeTensor, Site site = Site::Here()) {       \
    Name(dst, src, {}, count, site);                                                    \
  }

// The second operand is a `Second`, which `as` turns into an operand.
#define CPU_MODEL_BINARY_ROUTINE(Name, function, Second, as)                                      \
  template <typename T, bool kReusesSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Second& second,           \
            const LocalTensor<uint8_t>& work, uint32_t count = cpu_model::kWholeTensor,           \
            Site site = Site::Here()) {                                                           \
    CPU_MODEL_BEGIN(Name, T);                                                                     \
    Routine(call, cpu_model::Function::function, dst, src, cpu_model::as(second), work.Operand(), \
            count);                                                                               \
  }                                                                                               \
  template <typename T, bool kReusesSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Second& second,           \
            uint32_t count = cpu_model::kWholeTensor, Site site = Site::Here()) {                 \
    Name(dst, src, second, {}, count, site);                                                      \
  }

#define CPU_MODEL_CLAMP(Name, function)                                                            \
  template <typename T, bool kReusesSource = false>                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<uint8_t>& work, T limit, uint32_t count, Site site = Site::Here()) { \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    Routine(call, cpu_model::Function::function, dst, src, cpu_model::Scalar(limit),               \
            work.Operand(), count);                                                                \
  }                                                                                                \
  template <typename T, bool kReusesSource = false>                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, T limit, uint32_t count,         \
            Site site = Site::Here()) {                                                            \
    Name(dst, src, {}, limit, count, site);                                                        \
  }

#define CPU_MODEL_RAMP(Name)                                                                       \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, T first, T step, int32_t count, Site site = Site::Here()) { \
    CPU_MODEL_BEGIN(Name, T);                                                                      \
    Compute(call, cpu_model::Function::kRamp, cpu_model::Of(dst), cpu_model::Scalar(first),        \
            cpu_model::Scalar(step), {count});                                                     \
    FinishRoutine(call, {}, 0);                                                                    \
  }

CPU_MODEL_ROUTINE(Sigmoid, kSigmoid)
CPU_MODEL_ROUTINE(Gelu, kGelu)
CPU_MODEL_ROUTINE(Erf, kErf)
CPU_MODEL_ROUTINE(Tanh, kTanh)
CPU_MODEL_ROUTINE(Sin, kSin)
CPU_MODEL_ROUTINE(Cos, kCos)
CPU_MODEL_ROUTINE(Log, kLn)
CPU_MODEL_ROUTINE(Sign, kSign)
CPU_MODEL_ROUTINE(Floor, kFloor)
CPU_MODEL_ROUTINE(Ceil, kCeiling)
CPU_MODEL_ROUTINE(Round, kRint)
CPU_MODEL_ROUTINE(Trunc, kTruncate)
CPU_MODEL_BINARY_ROUTINE(Power, kPower, LocalTensor<T>, Of)
CPU_MODEL_BINARY_ROUTINE(Power, kPower, T, Scalar)
CPU_MODEL_BINARY_ROUTINE(Xor, kXor, LocalTensor<T>, Of)
CPU_MODEL_CLAMP(ClampMin, kMax)
CPU_MODEL_CLAMP(ClampMax, kMin)
CPU_MODEL_RAMP(Arange)
CPU_MODEL_RAMP(ArithProgression)

template <typename T, bool kReusesSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, T beta,
           Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Swish, T);
  Routine(call, cpu_model::Function::kSwish, dst, src, cpu_model::Scalar(beta), {}, count);
}

template <typename T, bool kReusesSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
          Site site = Site::Here()) {
  CPU_MODEL_BEGIN(Silu, T);
  Routine(call, cpu_model::Function::kSwish, dst, src, cpu_model::Scalar(T(1)), {}, count);
}

// The first source, times the Swish of the second.
template <typename T, bool kReusesSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            float beta, uint32_t count = cpu_model::kWholeTensor, Site site = Site::Here()) {
  CPU_MODEL_BEGIN(SwiGLU, T);
  Routine(call, cpu_model::Function::kSwish, dst, src1, cpu_model::Scalar(T(beta)), {}, count);
  Routine(call, cpu_model::Function::kMul, dst, src0, cpu_model::Of(dst), {}, count);
}

template <typename T, bool kReusesSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            float beta, const LocalTensor<uint8_t>& /*work*/,
            uint32_t count = cpu_model::kWholeTensor, Site site = Site::Here()) {
  SwiGLU(dst, src0, src1, beta, count, site);
}

// Which axis of a matrix is reduced (R), and which is kept (A).
namespace Pattern::Reduce {
struct AR;
struct RA;
}  // namespace Pattern::Reduce

// Each row fills whole 32-byte blocks. Only the 950 also takes rows that do not.
#define CPU_MODEL_REDUCE_AXIS(Name, operation)                                                    \
  template <typename T, typename Axes, bool kReusesSource = false>                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape,          \
            bool isPadded, Site site = Site::Here()) {                                            \
    CPU_MODEL_BEGIN(Name##OfAxis, T);                                                             \
    if (!isPadded && !cpu_model::kSinceC310) {                                                    \
      cpu_model::Refuse("unsupported", "this architecture needs srcInnerPad = true", site);       \
    }                                                                                             \
    const uint32_t pitch =                                                                        \
        isPadded ? (shape[1] * sizeof(T) + 31) / 32 * 32 / sizeof(T) : shape[1];                  \
    ReduceAxis({#Name, site, call.architecture}, cpu_model::Operation::operation,                 \
               __is_same(Axes, Pattern::Reduce::AR), dst.Operand(), cpu_model::Of(src), shape[0], \
               shape[1], pitch);                                                                  \
  }                                                                                               \
  template <typename T, typename Axes, bool kReusesSource = false>                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& /*work*/, const uint32_t* shape, bool isPadded,           \
            Site site = Site::Here()) {                                                           \
    Name<T, Axes>(dst, src, shape, isPadded, site);                                               \
  }

CPU_MODEL_REDUCE_AXIS(ReduceSum, kAdd)
CPU_MODEL_REDUCE_AXIS(ReduceMax, kMax)
CPU_MODEL_REDUCE_AXIS(ReduceMin, kMin)

}  // namespace AscendC
