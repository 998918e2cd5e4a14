// Zeroed pages that cost memory only once touched, above one that traps a stack's overflow.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "isa/memory.h"

namespace cpu_model {

class Mapping {
 public:
  // The system follows the wish for an address if that is free.
  explicit Mapping(uint64_t bytes, uint64_t wish = 0) {
    const uint64_t page = sysconf(_SC_PAGESIZE);
    void* start = mmap(reinterpret_cast<void*>(wish ? wish - page : 0), page + bytes,
                       PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start, page, PROT_NONE) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot map memory");
    }
    mapped_ = Range::At(start, page + bytes);
    usable_ = {mapped_.begin + page, mapped_.end};
  }

  ~Mapping() { munmap(mapped_.Data(), mapped_.Bytes()); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  Range Whole() const { return usable_; }

 private:
  Range mapped_;
  Range usable_;
};

}  // namespace cpu_model
