#include <hccl/hccl_comm.h>

const char* HcclGetErrorString(HcclResult code) {
  // By code. Programs print and compare these, so they are the vendor's to the letter.
  static constexpr const char* kMeanings[] = {
      "no error",
      "parameter error",
      "empty pointer",
      "memory error",
      "internal error",
      "not support feature",
      "not found specific resource",
      "resource unavailable",
      "call system interface error",
      "timeout",
      "open file fail",
      "tcp connect fail",
      "roce connect fail",
      "tcp transfer fail",
      "roce transfer fail",
      "call runtime api fail",
      "call driver api fail",
      "call profiling api fail",
      "call cce api fail",
      "call network api fail",
      "try again",
      "error cqe",
      "error communicator suspending",
      "retry constraint",
      "out of memory",
  };
  static_assert(sizeof(kMeanings) / sizeof(*kMeanings) == HCCL_E_OOM + 1);
  if (unsigned(code) <= HCCL_E_OOM) return kMeanings[code];
  return unsigned(code) < HCCL_E_RESERVED ? "unknown err" : "unknown error";
}
