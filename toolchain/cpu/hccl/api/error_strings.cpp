#include <hccl/hccl_comm.h>

const char* HcclGetErrorString(HcclResult code) {
  // By code.
  static constexpr const char* kMeanings[] = {
      "no error",
      "bad argument or setting",
      "null pointer",
      "out of memory",
      "internal error, or ranks that disagree",
      "not supported",
      "not found",
      "not available",
      "a system call failed",
      "timed out",
      "cannot open a file",
      "cannot connect over TCP",
      "cannot connect over RoCE",
      "a TCP transfer failed",
      "a RoCE transfer failed",
      "a runtime call failed",
      "a driver call failed",
      "profiling failed",
      "a CCE call failed",
      "network error",
      "try again",
      "a peer failed or is gone",
      "the communicator is suspended",
      "a retry failed",
      "out of device memory",
  };
  static_assert(sizeof(kMeanings) / sizeof(*kMeanings) == HCCL_E_OOM + 1);
  if (code == HCCL_E_IN_STATUS) return "not allowed in this state";
  return unsigned(code) <= HCCL_E_OOM ? kMeanings[code] : "unknown error";
}
