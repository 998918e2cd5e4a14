/* The bounds-checked functions of C11's Annex K that programs for CANN use most. Each fails if the
 * target is too small. Valid as C99 and as C++. */
#ifndef SECUREC_H_
#define SECUREC_H_

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define EOK 0
typedef int errno_t;

static inline errno_t memcpy_s(void* target, size_t room, const void* source, size_t count) {
  if (!target || !source) return EINVAL;
  if (room == 0 || count > room) return ERANGE;
  memcpy(target, source, count);
  return EOK;
}

static inline errno_t memset_s(void* target, size_t room, int value, size_t count) {
  if (!target) return EINVAL;
  memset(target, value, count < room ? count : room);
  return room == 0 || count > room ? ERANGE : EOK;
}

static inline errno_t strcpy_s(char* target, size_t room, const char* source) {
  return source ? memcpy_s(target, room, source, strlen(source) + 1) : EINVAL;
}

/* Returns the length, or -1. */
__attribute__((format(printf, 3, 4))) static inline int sprintf_s(char* target, size_t room,
                                                                  const char* format, ...) {
  va_list arguments;
  int length;
  if (!target || room == 0) return -1;
  va_start(arguments, format);
  length = vsnprintf(target, room, format, arguments);
  va_end(arguments);
  if (length >= 0 && (size_t)length < room) return length;
  target[0] = '\0';
  return -1;
}

#endif
