// The conversions of acl_base.h, which round as a device does.
#include <acl/acl_base.h>

#include "numbers/short_floats.h"

aclFloat16 aclFloatToFloat16(float value) {
  aclFloat16 narrow;
  cpu_model::NarrowToShortFloats(cpu_model::Type::kHalf, reinterpret_cast<uint8_t*>(&narrow),
                                 reinterpret_cast<const uint8_t*>(&value), 1);
  return narrow;
}

float aclFloat16ToFloat(aclFloat16 value) {
  float wide;
  cpu_model::WidenShortFloats(cpu_model::Type::kHalf, reinterpret_cast<uint8_t*>(&wide),
                              reinterpret_cast<const uint8_t*>(&value), 1);
  return wide;
}
