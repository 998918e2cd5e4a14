#include "launch/kernel_launch.h"

#include <stdexcept>

namespace launch {

void Packed::Put(size_t offset, const void* value, size_t bytes) {
  if (offset + bytes > bytes_->size()) throw std::out_of_range("an argument overruns its block");
  std::memcpy(bytes_->data() + offset, value, bytes);
}

KernelLaunch::KernelLaunch(const cpu_model::Entry& entry, uint32_t rank,
                           std::vector<cpu_model::Grant> grants)
    : entry_(entry), rank_(rank) {
  launch_.grants = std::move(grants);
}

void KernelLaunch::Protect(cpu_model::Range range) {
  for (cpu_model::Grant& grant : launch_.grants) {
    if (grant.range.begin == range.begin && grant.range.end == range.end) {
      grant.access = cpu_model::Access::kRead;
    }
  }
}

void KernelLaunch::Append(cpu_model::Range bytes, uint64_t offset) {
  appended_.assign(bytes.Data(), bytes.Data() + bytes.Bytes());
  appendedOffset_ = offset;
}

Packed KernelLaunch::WithAppended(const Packed& arguments) const {
  if (appended_.empty()) return arguments;
  const cpu_model::Range own = arguments.Whole();
  if (appendedOffset_ < own.Bytes() || appendedOffset_ >= own.Bytes() + 8) {
    throw std::invalid_argument("the entry's own arguments start at byte " +
                                std::to_string(appendedOffset_) + ", and its layout has " +
                                std::to_string(own.Bytes()));
  }
  Packed all(appendedOffset_ + appended_.size());
  all.Put(0, own.Data(), own.Bytes());
  all.Put(appendedOffset_, appended_.data(), appended_.size());
  return all;
}

uint64_t KernelLaunch::Upload(const Packed& data, const char* name) {
  uploads_.push_back(data);
  Allow({data.Whole(), cpu_model::Access::kRead, name, rank_, /*isConstant=*/true});
  return data.Whole().begin;
}

cpu_model::Launch KernelLaunch::Finish(const Packed& arguments, uint32_t blocks) {
  launch_.blocks = blocks;
  launch_.body = [entry = entry_, arguments = WithAppended(arguments), uploads = uploads_] {
    cpu_model::CallEntry(entry, arguments.Whole());
  };
  return std::move(launch_);
}

cpu_model::Launch KernelLaunch::FinishFused(const Packed& arguments, uint64_t input,
                                            uint64_t output, uint32_t cores) {
  constexpr uint64_t kSlotsOfEarlierKernels = 5;
  const uint64_t slots[] = {Upload(arguments, "argument block"), input, output};
  Packed parameters((kSlotsOfEarlierKernels + 3) * sizeof(uint64_t));
  parameters.U64s(kSlotsOfEarlierKernels * sizeof(uint64_t), slots, 3);
  launch_.isFused = true;
  launch_.fusedParameters = Upload(parameters, "fused parameters");

  Packed offset(sizeof(uint64_t));
  offset.U64(0, kSlotsOfEarlierKernels);
  return Finish(offset, cores);
}

}  // namespace launch
