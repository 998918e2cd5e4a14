// The arguments of a user's kernel, from each of the forms in which a host may give them.
#pragma once

#include <acl/acl_rt_kernel.h>

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "cpu_model/object.h"
#include "isa/memory.h"

namespace hccl_cpu {

// A copy of the arguments, aligned for any of them.
class ArgumentBlock {
 public:
  ArgumentBlock(const void* bytes, size_t size);
  ArgumentBlock(const ArgumentBlock&) = delete;

  void FillPlaceHolder(aclrtPlaceHolderInfo place);
  cpu_model::Range Whole() const { return cpu_model::Range::At(lines_.data(), size_); }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  std::vector<Line> lines_;
  const size_t size_;
};

// From a pointer to each argument. The entry must be one that an object exports.
std::shared_ptr<ArgumentBlock> PackArguments(const cpu_model::Entry& entry, void* const* values);

// Arguments that the host appends one by one.
class ArgumentList {
 public:
  struct Argument {
    std::string bytes;
    bool isPlaceHolder;  // The kernel gets the address of the bytes instead.
  };

  aclrtParamHandle Append(Argument argument) { return &arguments_.emplace_back(argument); }
  std::string& DataOf(aclrtParamHandle placeHolder);
  std::shared_ptr<ArgumentBlock> Packed() const;

  bool isFinal = false;

 private:
  std::list<Argument> arguments_;
};

}  // namespace hccl_cpu
