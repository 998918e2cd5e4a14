#include "hccl/api/guard.h"

#include <optional>
#include <utility>

namespace hccl_cpu {
namespace {

// No std::string, since a program's destructors may make calls after the thread's own have run.
thread_local char recentMessage[2048];
thread_local bool isRecentMessageUnread = false;

std::optional<Error> Attempt(FunctionRef<void> body, const char* function) {
  try {
    body();
    return std::nullopt;
  } catch (const std::exception&) {
    const Error error = CaughtError();
    const std::string message = Format("%s: %s", function, error.what());
    recentMessage[message.copy(recentMessage, sizeof(recentMessage) - 1)] = '\0';
    isRecentMessageUnread = true;
    Report(message);
    return error;
  }
}

aclError AclCodeOf(const Error& error) {
  if (error.IsAcl()) return error.code;
  if (error.code == HCCL_E_PARA || error.code == HCCL_E_PTR) return ACL_ERROR_INVALID_PARAM;
  return error.code == HCCL_E_MEMORY ? ACL_ERROR_BAD_ALLOC : ACL_ERROR_RT_INTERNAL_ERROR;
}

}  // namespace

HcclResult HcclCall(FunctionRef<void> body, const char* function) {
  const std::optional<Error> error = Attempt(body, function);
  return error ? error->AsHccl() : HCCL_SUCCESS;
}

aclError AclCall(FunctionRef<void> body, const char* function) {
  const std::optional<Error> error = Attempt(body, function);
  return error ? LastAclError() = AclCodeOf(*error) : ACL_SUCCESS;
}

aclError& LastAclError() {
  static thread_local aclError last = ACL_SUCCESS;
  return last;
}

const char* TakeRecentMessage() {
  return std::exchange(isRecentMessageUnread, false) ? recentMessage : nullptr;
}

}  // namespace hccl_cpu
