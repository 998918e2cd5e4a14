// Puts together one launch of an entry: its arguments, and the memory that it may touch.
#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "cpu_model/object.h"
#include "isa/launch.h"

namespace launch {

// Bytes at documented offsets. All others are garbage, as a kernel must expect. Copies share them.
class Packed {
 public:
  explicit Packed(size_t bytes) : bytes_(std::make_shared<std::vector<uint8_t>>(bytes, 0xEE)) {}

  void Put(size_t offset, const void* value, size_t bytes);
  void U8(size_t offset, uint8_t value) { Put(offset, &value, sizeof(value)); }
  void U32(size_t offset, uint32_t value) { Put(offset, &value, sizeof(value)); }
  void U64(size_t offset, uint64_t value) { Put(offset, &value, sizeof(value)); }
  void U64s(size_t offset, const uint64_t* values, size_t count) {
    if (values) Put(offset, values, count * sizeof(uint64_t));
  }

  cpu_model::Range Whole() const { return cpu_model::Range::At(bytes_->data(), bytes_->size()); }

 private:
  std::shared_ptr<std::vector<uint8_t>> bytes_;
};

class KernelLaunch {
 public:
  KernelLaunch(const cpu_model::Entry& entry, uint32_t rank, std::vector<cpu_model::Grant> grants);

  void Allow(cpu_model::Grant grant) { launch_.grants.push_back(grant); }
  // Takes back the right to write to a range that was granted whole.
  void Protect(cpu_model::Range range);
  // Copies an entry's own arguments, which follow those of its layout at `offset`.
  void Append(cpu_model::Range bytes, uint64_t offset);
  // Puts read-only data into global memory for the length of the launch, and returns its address.
  uint64_t Upload(const Packed& data, const char* name);

  cpu_model::Launch Finish(const Packed& arguments, uint32_t blocks);
  // As part of a fused kernel, whose parameters hold the addresses of the three.
  cpu_model::Launch FinishFused(const Packed& arguments, uint64_t input, uint64_t output,
                                uint32_t cores);

 private:
  Packed WithAppended(const Packed& arguments) const;

  const cpu_model::Entry& entry_;
  uint32_t rank_;
  cpu_model::Launch launch_;
  std::vector<Packed> uploads_;
  std::vector<uint8_t> appended_;
  uint64_t appendedOffset_ = 0;
};

}  // namespace launch
