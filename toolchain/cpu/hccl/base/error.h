// Failures, each with the code that the C interface returns for it.
#pragma once

#include <acl/acl_base.h>
#include <hccl/hccl_types.h>

#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>

namespace hccl_cpu {

struct Error : std::runtime_error {
  Error(int code, const std::string& message) : std::runtime_error(message), code(code) {}

  // The codes of AscendCL start far above those of HCCL.
  bool IsAcl() const { return code >= ACL_ERROR_INVALID_PARAM; }
  HcclResult AsHccl() const { return IsAcl() ? HCCL_E_RUNTIME : HcclResult(code); }

  int code;  // An HcclResult or an aclError.
};

// Keeps the first failure for good.
class FirstError {
 public:
  void Set(const Error& error);
  std::optional<Error> Get() const;

 private:
  mutable std::mutex mutex_;
  std::optional<Error> error_;
};

[[gnu::format(printf, 1, 2)]] std::string Format(const char* format, ...);
[[noreturn, gnu::format(printf, 2, 3)]] void Throw(int code, const char* format, ...);
// Adds what errno says.
[[noreturn]] void ThrowSystemError(int code, const std::string& what);

template <typename T>
T* NotNull(T* pointer, const char* name) {
  if (!pointer) Throw(HCCL_E_PTR, "%s is null", name);
  return pointer;
}

// The exception that is being handled, whatever its type.
Error CaughtError();

// Programs often drop the codes, so each failure is also one line on standard error.
void Report(const std::string& message);

}  // namespace hccl_cpu
