// Copies and fills, with the vendor's rules for which memory may be on each side.
#pragma once

#include <acl/acl_rt.h>

#include "hccl/runtime/stream.h"

namespace hccl_cpu {

// `room` is what the caller says that the target has. With no stream they work at once.
void Copy(void* target, size_t room, const void* source, size_t count, uint32_t kind,
          Stream* stream);
void Fill(void* target, size_t room, int32_t value, size_t count, Stream* stream);

}  // namespace hccl_cpu
