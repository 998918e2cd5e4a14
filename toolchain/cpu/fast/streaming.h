// Copies that leave their target out of the CPU's caches.
#pragma once

#include <cstdint>

namespace cpu_model::fast {

// Other cores see all of it before any later write. Except on x86-64, it is a plain copy.
void CopyStreaming(uint8_t* target, const uint8_t* source, uint64_t bytes);

}  // namespace cpu_model::fast
