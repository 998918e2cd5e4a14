// A System V segment that is marked for removal at once, so it goes with its last user however
// that ends, and a small /dev/shm does not limit it. It starts as zeros, and costs only the pages
// that are touched.
#pragma once

#include <cstdint>

namespace hccl_cpu {

class SharedMemory {
 public:
  static constexpr int kNew = -1;

  // Only a new one needs the size.
  SharedMemory(int id, uint64_t bytes);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;

  int Id() const { return id_; }
  uint8_t* Start() const { return start_; }
  // Maps it once more, in place of the pages there, until those are unmapped.
  void MapOver(void* pages) const;

 private:
  int id_;
  uint8_t* start_;
};

}  // namespace hccl_cpu
