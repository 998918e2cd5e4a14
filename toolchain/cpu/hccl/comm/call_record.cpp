#include "hccl/comm/call_record.h"

#include <cstring>

#include "hccl/base/error.h"

namespace hccl_cpu {

CallRecord::CallRecord(const char* name, const char* type) {
  std::strncpy(function, name, sizeof(function) - 1);
  std::strncpy(dataType, type, sizeof(dataType) - 1);
}

std::string CallRecord::Text() const {
  constexpr const char* kReductions[] = {"SUM", "PROD", "MAX", "MIN"};
  std::string text = Format("%s(", function);
  if (count > 0) text += Format("%lu x ", count);
  text += dataType;
  if (reduceOp != kNone) text += Format(", %s", kReductions[reduceOp]);
  if (root != kNone) text += Format(", root %u", root);
  if (peer != kNone) text += Format(", peer %u", peer);
  text += isDeterministic ? ", deterministic)" : ")";
  return emptyBefore ? text + Format(" after %u with a count of 0", emptyBefore) : text;
}

bool CallRecord::Matches(const CallRecord& other) const {
  return std::strcmp(function, other.function) == 0 && std::strcmp(dataType, other.dataType) == 0 &&
         count == other.count && reduceOp == other.reduceOp && root == other.root &&
         isDeterministic == other.isDeterministic;
}

bool CallRecord::operator==(const CallRecord& other) const {
  return Matches(other) && peer == other.peer && emptyBefore == other.emptyBefore &&
         isCaptured == other.isCaptured && canStartEarly == other.canStartEarly;
}

}  // namespace hccl_cpu
