// The objects that a program holds handles to. A handle is a serial number, since an address
// can come again: a stale one is found out, not followed.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace hccl_cpu {

inline std::atomic<uintptr_t> lastHandle{0};  // Of any type.

// One for the process. It is never destroyed, since streams may still be running at exit.
template <typename T>
class Handles {
 public:
  static void* Add(std::shared_ptr<T> object) {
    const std::lock_guard lock(All().mutex_);
    void* handle = reinterpret_cast<void*>(++lastHandle);
    All().objects_[handle] = std::move(object);
    return handle;
  }

  // Null if there is none.
  static std::shared_ptr<T> Find(void* handle) {
    const std::lock_guard lock(All().mutex_);
    const auto found = All().objects_.find(handle);
    return found == All().objects_.end() ? nullptr : std::static_pointer_cast<T>(found->second);
  }

  static void Remove(void* handle) {
    const std::shared_ptr<T> outlivesTheLock = Find(handle);
    const std::lock_guard lock(All().mutex_);
    All().objects_.erase(handle);
  }

  static std::vector<void*> List() {
    const std::lock_guard lock(All().mutex_);
    std::vector<void*> handles;
    for (const auto& [handle, object] : All().objects_) handles.push_back(handle);
    return handles;
  }

 private:
  static Handles& All() {
    static auto* all = new Handles;
    return *all;
  }

  std::mutex mutex_;
  std::map<void*, std::shared_ptr<void>> objects_;
};

}  // namespace hccl_cpu
