// Arrays of float16 and bfloat16 to and from float. Narrowing rounds to nearest, ties to even.
#pragma once

#include "numbers/numbers.h"

namespace cpu_model {

constexpr bool IsShortFloat(Type type) { return type == Type::kHalf || type == Type::kBfloat16; }

void WidenShortFloats(Type type, uint8_t* floats, const uint8_t* shorts, uint64_t count);
void NarrowToShortFloats(Type type, uint8_t* shorts, const uint8_t* floats, uint64_t count);

}  // namespace cpu_model
