#include "hccl/runtime/kernel_arguments.h"

#include <cstring>

#include "hccl/base/error.h"

namespace hccl_cpu {

ArgumentBlock::ArgumentBlock(const void* bytes, size_t size)
    : lines_(size / sizeof(Line) + 1), size_(size) {
  if (size > 0) std::memcpy(lines_.data(), NotNull(bytes, "the arguments"), size);
}

void ArgumentBlock::FillPlaceHolder(aclrtPlaceHolderInfo place) {
  if (place.addrOffset + sizeof(uint64_t) > size_ || place.dataOffset > size_) {
    Throw(ACL_ERROR_RT_PARAM_INVALID,
          "a placeholder's offsets, %u and %u, lie past the %zu bytes of arguments",
          place.addrOffset, place.dataOffset, size_);
  }
  const uint64_t address = Whole().begin + place.dataOffset;
  std::memcpy(Whole().Data() + place.addrOffset, &address, sizeof(address));
}

std::shared_ptr<ArgumentBlock> PackArguments(const cpu_model::Entry& entry, void* const* values) {
  const auto& described = reinterpret_cast<const cpu_model::DescribedEntry<0, 1>&>(entry);
  const cpu_model::ParameterLayout* parameters = described.parameters;
  std::string bytes(entry.argumentBytes, '\0');
  for (uint32_t i = 0; i < described.count; ++i) {
    std::memcpy(&bytes[parameters[i].offset],
                NotNull(NotNull(values, "args")[i], "an item of args"), parameters[i].bytes);
  }
  return std::make_shared<ArgumentBlock>(bytes.data(), bytes.size());
}

std::string& ArgumentList::DataOf(aclrtParamHandle placeHolder) {
  for (Argument& argument : arguments_) {
    if (&argument == placeHolder && argument.isPlaceHolder) return argument.bytes;
  }
  Throw(ACL_ERROR_RT_PARAM_INVALID, "the parameter is not a placeholder of this list");
}

// Each argument starts at a multiple of 8 bytes, and the placeholders' data follows them all.
std::shared_ptr<ArgumentBlock> ArgumentList::Packed() const {
  if (!isFinal) {
    Throw(ACL_ERROR_RT_PARAM_INVALID, "the list is not complete; call aclrtKernelArgsFinalize");
  }
  std::string bytes, data;
  const auto append = [](std::string& to, const std::string& part) {
    const uint32_t offset = to.size();
    to += part;
    to.resize(cpu_model::RoundUp(to.size(), sizeof(uint64_t)));
    return offset;
  };
  std::vector<aclrtPlaceHolderInfo> places;
  for (const auto& [value, isPlaceHolder] : arguments_) {
    const uint32_t offset = append(bytes, isPlaceHolder ? std::string(sizeof(uint64_t), 0) : value);
    if (isPlaceHolder) places.push_back({offset, append(data, value)});
  }
  const uint32_t dataOffset = append(bytes, data);
  const auto block = std::make_shared<ArgumentBlock>(bytes.data(), bytes.size());
  for (const auto& [slot, offset] : places) block->FillPlaceHolder({slot, dataOffset + offset});
  return block;
}

}  // namespace hccl_cpu
