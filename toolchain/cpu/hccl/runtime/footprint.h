// What a user's kernel has read and written, so that it can be checked against copies, collectives
// and the host.
#pragma once

#include <tuple>

#include "hccl/runtime/stream.h"
#include "isa/finding.h"

namespace hccl_cpu {

class Footprint {
 public:
  void Add(const cpu_model::Instruction& instruction, Range range, Access access);
  // Gives the stream the accesses that lie in this allocation.
  void Use(const std::shared_ptr<Allocation>& allocation, const char* kernel, Stream& stream) const;

 private:
  struct Accesses {
    const char* what;
    std::map<uint64_t, uint64_t> ends{};  // By beginning. The ranges neither overlap nor touch.
  };
  // By the place in the kernel: its file and line or its machine code.
  std::map<std::tuple<Access, const char*, int, const void*>, Accesses> places_;
};

}  // namespace hccl_cpu
