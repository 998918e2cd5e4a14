#include "numbers/short_floats.h"

#include "numbers/simd.h"

namespace cpu_model {
namespace {

template <typename Short>
void WidenAs(uint8_t* floats, const uint8_t* shorts, uint64_t count) {
  ForEachElement(count, [=](uint64_t i) {
    SetElement(floats, i, Short::Widen(ElementAt<uint16_t>(shorts, i)));
  });
}

template <typename Short>
void NarrowAs(uint8_t* shorts, const uint8_t* floats, uint64_t count) {
  ForEachElement(count, [=](uint64_t i) {
    SetElement(shorts, i, Short::Narrow(ElementAt<float>(floats, i)));
  });
}

// Both convert with the CPU's own instruction, and return how many elements that covered.
#if defined(__x86_64__)

// The compilers' built-in functions: <immintrin.h> takes longer to read than this unit to compile.
using EightHalves = short __attribute__((vector_size(16)));
using EightFloats = float __attribute__((vector_size(32)));

CPU_MODEL_WIDE uint64_t WidenHalvesNatively(uint8_t* floats, const uint8_t* halves,
                                            uint64_t count) {
  for (uint64_t i = 0; i < count / 8; ++i) {
    reinterpret_cast<Unaligned<EightFloats>*>(floats)[i].value =
        __builtin_ia32_vcvtph2ps256(ElementAt<EightHalves>(halves, i));
  }
  return count / 8 * 8;
}

CPU_MODEL_WIDE uint64_t NarrowHalvesNatively(uint8_t* halves, const uint8_t* floats,
                                             uint64_t count) {
  constexpr int kNearestEven = 0;
  for (uint64_t i = 0; i < count / 8; ++i) {
    const EightFloats wide = reinterpret_cast<const Unaligned<EightFloats>*>(floats)[i].value;
    SetElement<EightHalves>(halves, i, __builtin_ia32_vcvtps2ph256(wide, kNearestEven));
  }
  return count / 8 * 8;
}

#else

uint64_t WidenHalvesNatively(uint8_t*, const uint8_t*, uint64_t) { return 0; }
uint64_t NarrowHalvesNatively(uint8_t*, const uint8_t*, uint64_t) { return 0; }

#endif

}  // namespace

void WidenShortFloats(Type type, uint8_t* floats, const uint8_t* shorts, uint64_t count) {
  if (type == Type::kBfloat16) return WidenAs<Bfloat16>(floats, shorts, count);
  const uint64_t done = HasWideVectors() ? WidenHalvesNatively(floats, shorts, count) : 0;
  WidenAs<Half>(floats + done * sizeof(float), shorts + done * sizeof(Half), count - done);
}

void NarrowToShortFloats(Type type, uint8_t* shorts, const uint8_t* floats, uint64_t count) {
  if (type == Type::kBfloat16) return NarrowAs<Bfloat16>(shorts, floats, count);
  const uint64_t done = HasWideVectors() ? NarrowHalvesNatively(shorts, floats, count) : 0;
  NarrowAs<Half>(shorts + done * sizeof(Half), floats + done * sizeof(float), count - done);
}

}  // namespace cpu_model
