#include "hccl/base/error.h"

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace hccl_cpu {
namespace {

std::string FormatList(const char* format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  std::string text(std::vsnprintf(nullptr, 0, format, again), '\0');
  va_end(again);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  return text;
}

}  // namespace

void FirstError::Set(const Error& error) {
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = error;
}

std::optional<Error> FirstError::Get() const {
  const std::lock_guard lock(mutex_);
  return error_;
}

std::string Format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = FormatList(format, arguments);
  va_end(arguments);
  return text;
}

void Throw(int code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string text = FormatList(format, arguments);
  va_end(arguments);
  throw Error(code, text);
}

void ThrowSystemError(int code, const std::string& what) {
  Throw(code, "%s: %s", what.c_str(), std::strerror(errno));
}

Error CaughtError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {HCCL_E_MEMORY, "out of memory"};
  } catch (const std::exception& error) {
    return {HCCL_E_INTERNAL, error.what()};
  }
}

void Report(const std::string& message) { std::fprintf(stderr, "hccl: %s\n", message.c_str()); }

}  // namespace hccl_cpu
