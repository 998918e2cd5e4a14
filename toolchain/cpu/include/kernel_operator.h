// The Ascend C vector subset, on the CPU.
//
// These headers only check types and forward to the model's library. They stay clear of the C++
// standard library, which would take thirty times as long to compile as a kernel does.
#pragma once

#include "ascendc/blocks.h"
#include "ascendc/buffers.h"
#include "ascendc/cache.h"
#include "ascendc/cast.h"
#include "ascendc/compare.h"
#include "ascendc/constants.h"
#include "ascendc/copy.h"
#include "ascendc/debug.h"
#include "ascendc/framework.h"
#include "ascendc/gather.h"
#include "ascendc/hccl_types.h"
#include "ascendc/high_level.h"
#include "ascendc/intrinsics.h"
#include "ascendc/language.h"
#include "ascendc/pools.h"
#include "ascendc/rearrange.h"
#include "ascendc/reduce.h"
#include "ascendc/scalar.h"
#include "ascendc/sort.h"
#include "ascendc/strided_copy.h"
#include "ascendc/sync.h"
#include "ascendc/tensor.h"
#include "ascendc/tensor_list.h"
#include "ascendc/traits.h"
#include "ascendc/vector.h"
#include "ascendc/vector_mask.h"
