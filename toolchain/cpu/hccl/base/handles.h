// The objects that a program holds handles to. A handle is a serial number, since an address
// can come again: a stale one is found out, not followed.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "hccl/base/error.h"

namespace hccl_cpu {

inline std::atomic<uintptr_t> lastHandle{0};  // Of any type.

// One for the process. It is never destroyed, since streams may still be running at exit.
template <typename T>
class Handles {
 public:
  static void* Add(std::shared_ptr<T> object) {
    const std::lock_guard lock(Instance().mutex_);
    void* handle = reinterpret_cast<void*>(++lastHandle);
    Instance().objects_[handle] = std::move(object);
    return handle;
  }

  // Null if there is none.
  static std::shared_ptr<T> Find(void* handle) {
    const std::lock_guard lock(Instance().mutex_);
    const auto found = Instance().objects_.find(handle);
    return found == Instance().objects_.end() ? nullptr
                                              : std::static_pointer_cast<T>(found->second);
  }

  static std::shared_ptr<T> Of(void* handle, const char* name, int code) {
    if (auto object = Find(handle)) return object;
    Throw(code, "%s %p is destroyed, or was never created", name, handle);
  }

  static void Remove(void* handle) {
    const std::shared_ptr<T> outlivesTheLock = Find(handle);
    const std::lock_guard lock(Instance().mutex_);
    Instance().objects_.erase(handle);
  }

  // In the order of their making.
  static std::vector<std::shared_ptr<T>> All() {
    const std::lock_guard lock(Instance().mutex_);
    std::vector<std::shared_ptr<T>> all;
    for (const auto& [handle, object] : Instance().objects_) {
      all.push_back(std::static_pointer_cast<T>(object));
    }
    return all;
  }

 private:
  static Handles& Instance() {
    static auto* all = new Handles;
    return *all;
  }

  std::mutex mutex_;
  std::map<void*, std::shared_ptr<void>> objects_;
};

}  // namespace hccl_cpu
