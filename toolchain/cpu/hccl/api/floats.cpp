// The conversions of acl_base.h, which round as a device does.
#include <acl/acl_base.h>

#include "cpu_model/instructions.h"

aclFloat16 aclFloatToFloat16(float value) {
  return cpu_model::NarrowFloat(cpu_model::Type::kHalf, value);
}

float aclFloat16ToFloat(aclFloat16 value) {
  return cpu_model::WidenToFloat(cpu_model::Type::kHalf, value);
}
